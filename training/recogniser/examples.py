"""An endless supply of augmented training examples."""

import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset

from . import features, store, voice
from .phones import PHONES, SILENCE
from .room import Room, rms
from .store import FRAME, WHOLE, Clip, Floats, Shares

FRAMES = 320
SPEECH_FREE_SHARE = 0.05
BACKGROUND_SHARE = 0.42
DELIVERIES = ((voice.spoken, 0.60), (voice.acted, 0.29), (voice.sung, 0.11))
#: The say that the teacher's ear has against the aligned words. Without words it has the only say.
TEACHER_SHARE = 0.55
CERTAIN = np.eye(len(PHONES), dtype=np.uint8) * WHOLE


def is_held_out(clip: Clip) -> bool:
    """About one voice in sixteen is never trained on. Clips that name no speaker are all used."""
    return bool(clip.speaker) and zlib.crc32(clip.speaker.encode()) % 16 == 3


class Examples(IterableDataset):
    """Pairs of feature rows and what each frame should be taken for."""

    def __init__(self, folder: Path, shares: dict[str, float], labels: str | None, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        packs = {pack: store.load(folder, pack, labels) for pack in {source.split("/")[0] for source in shares}}
        self.clips: list[Clip] = []
        chances = []
        for source, share in shares.items():
            # "languages/de" is the clips of that pack whose names start so.
            pack, _, prefix = source.partition("/")
            clips = [clip for clip in packs[pack] if clip.name.startswith(prefix)]
            clips = [clip for clip in clips if not is_held_out(clip) and len(clip.labels) > 40]
            spoken_frames = np.array([np.count_nonzero(clip.labels) for clip in clips])
            self.clips += clips
            chances.append(share * spoken_frames / spoken_frames.sum())
        self.cumulative = np.cumsum(np.concatenate(chances))
        self.noises, self.music = store.load_all(folder, "noise"), store.load_all(folder, "music")
        calls = store.load(folder, "calls") + store.load(folder, "cries")
        self.room = Room(self.rng, FRAMES * FRAME, self.noises + calls, self.music)

    def _rows(self, wave: Floats) -> Floats:
        return features.extract(wave)

    def _any_clip(self) -> int:
        return int(np.searchsorted(self.cumulative, self.rng.random() * self.cumulative[-1]))

    def _targets(self, clip: Clip, frames: np.ndarray) -> Shares:
        if len(clip.heard) == 0:
            return CERTAIN[clip.labels[frames]]
        share = np.float32(TEACHER_SHARE if clip.words else 1)
        return (CERTAIN[clip.labels[frames]] * (1 - share) + clip.heard[frames] * share + 0.5).astype(np.uint8)

    def _speech(self, index: int, targets: Shares) -> Floats:
        """Also fills in `targets`."""
        rng = self.rng
        deliver = DELIVERIES[rng.choice(len(DELIVERIES), p=[share for _, share in DELIVERIES])][0]
        wave = np.zeros(FRAMES * FRAME, np.float32)
        # Some examples are a word or two between long silences.
        alone = rng.random() < 0.04
        filled = int(rng.integers(0, FRAMES - 60)) if alone else 0
        end = min(FRAMES, filled + int(rng.integers(60, 160))) if alone else FRAMES
        speaker = self.clips[index].speaker
        while end - filled >= 40:
            piece, origins = deliver(rng, self.clips[index], end - filled)
            wave[filled * FRAME :][: len(piece)] = piece / np.float32(rms(piece))
            targets[filled:][: len(origins)] = self._targets(self.clips[index], origins)
            filled += len(origins)
            # A short clip is followed by more of the same voice.
            if speaker and index + 1 < len(self.clips) and self.clips[index + 1].speaker == speaker:
                index += 1
        return wave

    def __iter__(self) -> Iterator[tuple[Floats, Shares]]:
        rng = self.rng
        while True:
            targets = CERTAIN[np.full(FRAMES, SILENCE)]
            if rng.random() < SPEECH_FREE_SHARE:
                wave = self.room.record(self.room.background(0.65), 0.2)
            else:
                wave = self.room.record(self._speech(self._any_clip(), targets), BACKGROUND_SHARE)
            yield self._rows(wave), targets

    def batches(self, size: int) -> Iterator[list[Tensor]]:
        """Made by a second process while the first trains."""
        return iter(DataLoader(self, size, num_workers=1))
