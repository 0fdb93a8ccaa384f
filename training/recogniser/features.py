"""The product's Rust feature extractor, built from training/features."""

import ctypes
from functools import cache
from pathlib import Path

import numpy as np

from .store import FRAME, Floats

BANDS = 64
FRAMES_PER_ROW = 2
INPUT_SCALE = 0.3
ROW_WIDTH = (FRAMES_PER_ROW + 1) * BANDS
#: A live row also has the frame after its own.
LIVE_ROW_WIDTH = ROW_WIDTH + BANDS


@cache
def _library() -> ctypes.CDLL:
    built = Path(__file__).parents[1] / "features/target/release"
    paths = [path for path in built.glob("*mouthpiece_features.*") if path.suffix in (".so", ".dylib", ".dll")]
    if not paths:
        raise FileNotFoundError("run `cargo build --release` in training/features first")
    library = ctypes.CDLL(str(paths[0]))
    library.extract.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_bool]
    library.extract.restype = ctypes.c_bool
    return library


def extract(wave: Floats, live: bool = False) -> Floats:
    wave = np.ascontiguousarray(wave, np.float32)
    row = FRAME * FRAMES_PER_ROW
    rows = np.empty((len(wave) // row, LIVE_ROW_WIDTH) if live else (-(-len(wave) // row), ROW_WIDTH), np.float32)
    if not _library().extract(wave.ctypes.data, wave.size, rows.ctypes.data, rows.size, live):
        raise ValueError("the Rust features have another shape than features.py expects")
    return rows
