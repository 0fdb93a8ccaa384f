"""Trains Mouthpiece's speech recogniser. The stages are listed in training/README.md."""
