"""Distils the live listener from the recogniser."""
