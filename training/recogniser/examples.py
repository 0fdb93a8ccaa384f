"""An endless supply of augmented training examples."""

import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from . import features, store, voice
from .phones import SILENCE
from .room import Room, rms
from .store import FRAME, Clip, Floats, Labels

FRAMES = 256
SPEECH_FREE_SHARE = 0.05
BACKGROUND_SHARE = 0.42
DELIVERIES = ((voice.spoken, 0.60), (voice.acted, 0.29), (voice.sung, 0.11))


def is_held_out(clip: Clip) -> bool:
    """About one voice in sixteen is never trained on. Common Voice names no speakers, so it is all used."""
    return bool(clip.speaker) and zlib.crc32(clip.speaker.encode()) % 16 == 3


class Examples:
    def __init__(self, folder: Path, shares: dict[str, float], labels: str | None, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.clips: list[Clip] = []
        chances = []
        for source, share in shares.items():
            # "languages/de" is the clips of that pack whose names start so.
            pack, _, prefix = source.partition("/")
            clips = [clip for clip in store.load(folder, pack, labels) if clip.name.startswith(prefix)]
            clips = [clip for clip in clips if not is_held_out(clip) and len(clip.labels) > 40]
            spoken_frames = np.array([np.count_nonzero(clip.labels) for clip in clips])
            self.clips += clips
            chances.append(share * spoken_frames / spoken_frames.sum())
        self.cumulative = np.cumsum(np.concatenate(chances)) / sum(shares.values())
        music = [clip for path in sorted(folder.glob("music*.index")) for clip in store.load(folder, path.stem)]
        self.room = Room(self.rng, FRAMES * FRAME, store.load(folder, "noise"), music)

    def _speech(self) -> tuple[Floats, Labels]:
        rng = self.rng
        deliver = DELIVERIES[rng.choice(len(DELIVERIES), p=[share for _, share in DELIVERIES])][0]
        index = min(int(np.searchsorted(self.cumulative, rng.random())), len(self.clips) - 1)
        wave, labels = np.zeros(FRAMES * FRAME, np.float32), np.full(FRAMES, SILENCE, np.int8)
        # Some examples are a word or two between long silences.
        alone = rng.random() < 0.04
        filled = int(rng.integers(0, FRAMES - 60)) if alone else 0
        end = min(FRAMES, filled + int(rng.integers(60, 160))) if alone else FRAMES
        speaker = self.clips[index].speaker
        while end - filled >= 40:
            piece, phones = deliver(rng, self.clips[index], end - filled)
            wave[filled * FRAME :][: len(piece)] = piece / np.float32(rms(piece))
            labels[filled:][: len(phones)] = phones
            filled += len(phones)
            # A short clip is followed by more of the same voice.
            if speaker and index + 1 < len(self.clips) and self.clips[index + 1].speaker == speaker:
                index += 1
        return wave, labels

    def example(self) -> tuple[Floats, Labels]:
        if self.rng.random() < SPEECH_FREE_SHARE:
            return self.room.record(self.room.background(0.65), 0.2), np.full(FRAMES, SILENCE, np.int8)
        wave, labels = self._speech()
        return self.room.record(wave, BACKGROUND_SHARE), labels

    def _mask(self, rows: Floats) -> Floats:
        """Hides a few bands, so that no single one is relied on."""
        if self.rng.random() < 0.4:
            first = self.rng.integers(0, features.BANDS)
            rows.reshape(len(rows), -1, features.BANDS)[:, :-1, first : first + self.rng.integers(1, 9)] = 0
        return rows

    def batch(self, size: int) -> tuple[Floats, NDArray[np.int64]]:
        examples = [self.example() for _ in range(size)]
        rows = np.stack([self._mask(features.extract(wave)) for wave, _ in examples])
        return rows, np.stack([labels for _, labels in examples]).astype(np.int64)
