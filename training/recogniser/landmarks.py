"""Moves phone boundaries to where the sound changes.

A forced alignment is biased: it starts a vowel 15 to 20 ms after a voiced consonant has opened, for one.
The lips follow the acoustic landmarks: where voicing, friction or the formants set in or break off.
"""

import numpy as np

from . import features
from .phones import INDEX, IS_VOWEL, PHONES
from .store import Floats, Labels
from .voice import segments

REACH_FRAMES = 3
SHORTEST_FRAMES = 2
#: The bands of voicing, of the upper formants and of friction.
BANDS = (slice(2, 14), slice(16, 44), slice(48, 64))
NEARNESS = np.exp(-0.5 * (np.arange(-REACH_FRAMES, REACH_FRAMES + 1) / 2.5) ** 2)


def _cues() -> Floats:
    """For each pair of phones, which way each of `BANDS` moves between them."""

    def group(names: str) -> list[int]:
        return [INDEX[name] for name in names.split()]

    vowels, liquids, nasals = np.flatnonzero(IS_VOWEL).tolist(), group("L R W"), group("M N NG")
    oral = vowels + liquids + group("Y")
    stops, soft, hissed = group("P T K B D G"), group("V DH"), group("S Z SH ZH F TH")
    affricates, silence = group("CH JH"), group("SIL")
    cues = np.zeros((len(PHONES), len(PHONES), len(BANDS)), np.float32)
    for before, after, cue in (
        (stops + hissed + affricates + group("HH"), oral + nasals, (1, 0, 0)),
        (soft + silence, oral + nasals, (1, 1, 0)),
        (oral, stops + soft + affricates, (-1, -1, 0)),
        (nasals, stops + affricates, (-1, 0, 0)),
        (oral + nasals, hissed, (-1, 0, 1)),
        (oral, nasals, (0, -1, 0)),
        (nasals, oral, (0, 1, 0)),
        (liquids, vowels, (0.5, 1, 0)),
        (hissed + affricates, stops, (0, 0, -1)),
        (stops + silence, hissed, (0, 0, 1)),
    ):
        cues[np.ix_(np.array(before), np.array(after))] = cue
    return cues


CUES = _cues()


def snap(labels: Labels, wave: Floats) -> Labels:
    spectra = features.extract(wave)[:, : -features.BANDS].reshape(-1, features.BANDS) / features.INPUT_SCALE
    # A root, as a logarithm would place the edge at the very tail of the analysis window.
    loudness = np.stack([np.exp(spectra[:, band]).mean(1) ** 0.15 for band in BANDS], 1)
    change = np.pad(np.diff(loudness, axis=0), ((REACH_FRAMES + 1, REACH_FRAMES + 1), (0, 0)))
    starts = segments(labels)[0]
    phones, edges = labels[starts], [*starts, len(labels)]
    for i in range(1, len(starts)):
        places = np.arange(edges[i] - REACH_FRAMES, edges[i] + REACH_FRAMES + 1)
        free = (places >= edges[i - 1] + SHORTEST_FRAMES) & (places <= edges[i + 1] - SHORTEST_FRAMES)
        strength = change[places + REACH_FRAMES] @ CUES[phones[i - 1], phones[i]] * NEARNESS * free
        if strength.max() > 0.02:
            edges[i] = places[strength.argmax()]
    return np.repeat(phones, np.diff(edges))
