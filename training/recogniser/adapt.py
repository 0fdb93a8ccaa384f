"""Teaches the outer layers of a trained recogniser the voices of games and cartoons.

It is its own teacher: a changed voice must be heard as the recording that it was made from was.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from . import arguments, characters, dsp, learning, network
from .examples import BACKGROUND_SHARE, CERTAIN, FRAMES, Examples
from .network import Network
from .phones import INDEX, SILENCE
from .room import Room, rms
from .store import FRAME, WHOLE, Clip, Floats, Shares, load
from .voice import Take

Deliveries = dict[Callable[[Generator, Clip, int], Take], float]
SPEAKING: Deliveries = {
    characters.high: 0.56,
    characters.shifted: 0.16,
    characters.monster: 0.09,
    characters.robot: 0.09,
    characters.soprano: 0.1,
}
WORDLESS: Deliveries = {characters.cry: 0.56, characters.laugh: 0.22, characters.hum: 0.15, characters.gasp: 0.07}
#: The product stores these a second time. With more, its weights would pass 4 MB.
ADAPTED_LAYERS = ("stem.", "early.", "down.", "inner.0.", "late.", "norm.", "head.")
#: The examples of a step, by kind.
ORDINARY, SPOKEN, EXCLAIMED, VOICELESS, BRIEF = 2, 6, 4, 4, 8
#: Most music is easy, so a step takes the candidates that pass best for a voice.
VOICELESS_CANDIDATES = 12
BRIEF_FRAMES, BRIEF_WEIGHT = 52, 0.1
CLOSURE_WEIGHT = 1.15
BABY_SHARE = 0.12
BABY_VOWEL = sum(CERTAIN[INDEX[name]] // 4 for name in ("AE", "AE", "AA", "EH"))


class CharacterExamples(Examples):
    def __init__(self, folder: Path, shares: dict[str, float], labels: str, seed: int) -> None:
        super().__init__(folder, shares, labels, seed)
        self.babies = load(folder, "cries")
        # Cries and calls are ignored behind a voice, but no longer taught as silence by themselves.
        self.empty_room = Room(self.rng, FRAMES * FRAME, self.noises, self.music)

    def _delivered(self, deliveries: Deliveries, clip: Clip, frames: int) -> tuple[Floats, Shares]:
        deliver = list(deliveries)[self.rng.choice(len(deliveries), p=list(deliveries.values()))]
        wave, origins = deliver(self.rng, clip, frames)
        if deliver is characters.hum and characters.is_hum(clip, origins):
            return wave, CERTAIN[np.full(len(origins), INDEX["M"])]
        return wave, self._targets(clip, origins)

    def _baby(self, frames: int) -> tuple[Floats, Shares]:
        """Its loud frames are an open vowel and its quiet ones silence. Those between teach nothing."""
        whole = self.babies[self.rng.integers(len(self.babies))].wave()
        speed = self.rng.uniform(0.6, 1.25)
        start = self.rng.integers(max(1, len(whole) - int(frames * FRAME * speed)))
        wave = dsp.play_at(whole[start:], speed, frames * FRAME)
        loudest = np.square(whole).reshape(-1, FRAME).mean(1).max()
        levels_db = 10 * np.log10(np.square(wave).reshape(-1, FRAME).mean(1) / loudest + 1e-9)[:, None]
        return wave, (levels_db > -14) * BABY_VOWEL + (levels_db < -32) * CERTAIN[SILENCE]

    def _piece(self, clip: Clip, frames: int, wordless_share: float) -> tuple[Floats, Shares]:
        if self.rng.random() >= wordless_share:
            return self._delivered(SPEAKING, clip, frames)
        return self._baby(frames) if self.rng.random() < BABY_SHARE else self._delivered(WORDLESS, clip, frames)

    def _with_room_tone(self, wave: Floats) -> Floats:
        tone = self.room.tones[self.rng.integers(len(self.room.tones))][: len(wave)]
        return wave + tone * np.float32(10 ** (-self.rng.uniform(30, 90) / 20) / rms(tone))

    def character(self, wordless_share: float) -> tuple[Floats, Shares]:
        """Speech and cries with pauses between them. Some are a lone cry."""
        rng = self.rng
        wave, targets = np.zeros(FRAMES * FRAME, np.float32), CERTAIN[np.full(FRAMES, SILENCE)]
        filled = int(rng.uniform(0, 1 + 50 * wordless_share))
        while FRAMES - filled >= 50:
            piece, shares = self._piece(self.clips[self._any_clip()], FRAMES - filled, wordless_share)
            wave[filled * FRAME :][: len(piece)] = piece * np.float32(np.exp(rng.uniform(-0.5, 0.5)) / rms(piece))
            targets[filled:][: len(shares)] = shares
            filled += len(shares) + int(rng.exponential(35 * wordless_share))
            if rng.random() < 0.15 * wordless_share:
                break
        return self._rows(self.room.record(self._with_room_tone(wave), BACKGROUND_SHARE / 3)), targets

    def ordinary(self) -> Floats:
        wave = self._speech(self._any_clip(), CERTAIN[np.full(FRAMES, SILENCE)])
        return self._rows(self.room.record(wave, BACKGROUND_SHARE))

    def _no_voice(self) -> Floats:
        """Music or noise, often at another pitch."""
        sound = self.empty_room.background(0.85)
        speed = float(np.exp(self.rng.uniform(-0.45, 0.35)))
        return dsp.play_at(np.concatenate((sound, sound[::-1])), speed, len(sound))

    def _briefly(self, sound: Floats, start: int, frames: int) -> Floats:
        fading = self.rng.uniform(5, frames - 3)
        gains = np.interp(np.arange(len(sound)) / FRAME - start, [0, 2, frames - fading, frames], [0, 1, 1, 0])
        return self._with_room_tone(sound * gains.astype(np.float32))

    def voiceless(self) -> Floats:
        """Some start and stop within the example, as a cry does."""
        sound = self._no_voice()
        if self.rng.random() < 0.3:
            sound = self._briefly(sound, int(self.rng.integers(0, 120)), int(self.rng.integers(40, 200)))
        return self._rows(self.empty_room.record(sound, 0.1))

    def brief(self) -> tuple[Floats, Shares]:
        """A whole file of half a second, as a grunt or a sound effect is."""
        targets = CERTAIN[np.full(BRIEF_FRAMES, SILENCE)]
        frames = int(self.rng.integers(18, BRIEF_FRAMES + 1))
        if self.rng.random() < 0.35:
            return self._rows(self._briefly(self._no_voice()[: BRIEF_FRAMES * FRAME], 0, frames)), targets
        cry, shares = self._delivered({characters.cry: 1}, self.clips[self._any_clip()], frames)
        targets[: len(shares)] = shares
        wave = np.pad(cry / np.float32(rms(cry)), (0, BRIEF_FRAMES * FRAME - len(cry)))
        return self._rows(self._with_room_tone(wave)), targets

    def step(self, original: Network, student: Network) -> list[tuple[Tensor, Tensor]]:
        """Batches of rows and their targets."""
        ordinary = _stacked([self.ordinary() for _ in range(ORDINARY)])
        voiceless = _stacked([self.voiceless() for _ in range(VOICELESS_CANDIDATES)])
        with torch.no_grad():
            as_before = original(ordinary).softmax(-1) * WHOLE
            silence = student(voiceless).softmax(-1)[..., SILENCE].mean(1)
        silent = torch.from_numpy(CERTAIN[SILENCE]).expand(VOICELESS, FRAMES, -1)
        taught = [self.character(0.12) for _ in range(SPOKEN)] + [self.character(0.8) for _ in range(EXCLAIMED)]
        rows, targets = map(_stacked, zip(*taught, strict=True))
        brief_rows, brief_targets = map(_stacked, zip(*(self.brief() for _ in range(BRIEF)), strict=True))
        rows = torch.cat((rows, ordinary, voiceless[silence.argsort()[:VOICELESS]]))
        return [(rows, torch.cat((targets, as_before, silent))), (brief_rows, brief_targets)]


def _stacked(arrays: Sequence[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.stack(arrays))


def main() -> None:
    args = arguments.for_training(__doc__, has_original=True).parse_args()
    original, student = network.load(args.original), network.load(args.original)
    learnt = [p.requires_grad_() for name, p in student.named_parameters() if name.startswith(ADAPTED_LAYERS)]
    optimiser = torch.optim.AdamW(learnt, betas=(0.9, 0.98), weight_decay=0, fused=True)
    schedule = learning.Schedule(args.steps, peak_rate=8e-4, warm_up_steps=20, cooling_share=0.8)
    run = learning.Run(args.checkpoint, student, [optimiser], schedule)
    examples = CharacterExamples(args.packs, dict(args.mix), args.labels, seed=run.step)
    while run.step < args.steps:
        batches = examples.step(original, student)
        long, brief = (learning.loss_of(student(rows), targets, CLOSURE_WEIGHT) for rows, targets in batches)
        (long + BRIEF_WEIGHT * brief).backward()
        run.advance(long=long.item(), brief=brief.item())
    run.finish()


if __name__ == "__main__":
    main()
