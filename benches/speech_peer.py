"""Recognises every FLAC file of a folder with PocketSphinx, for benches/speech.rs to time.

It finds words only. Aligning their phones, which lip sync needs, would take a second pass.
"""

import sys
from pathlib import Path

import soundfile
from pocketsphinx import Decoder

decoder = Decoder(samprate=16_000, loglevel="FATAL")
for path in sorted(Path(sys.argv[1]).glob("*.flac")):
    decoder.start_utt()
    decoder.process_raw(soundfile.read(path, dtype="int16")[0].tobytes(), full_utt=True)
    decoder.end_utt()
    print(decoder.hyp().hypstr)
