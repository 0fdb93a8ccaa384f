"""Prunes the recogniser into the listener's network, and teaches that to hear as the recogniser heard."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from .. import arguments, features, learning
from .. import network as offline
from ..adapt import CharacterExamples
from ..examples import BACKGROUND_SHARE, CERTAIN, FRAMES
from ..phones import SILENCE
from ..store import FRAME, Floats, Shares
from .network import PATIENT, PROMPT, Network, pruned
from .soap import Soap

#: The examples of a step, by manner.
PROMPT_EXAMPLES, PATIENT_EXAMPLES = 12, 12
#: The second row of a pair only helps the listener to decide on the first.
PROMPT_FRAME_WEIGHTS = torch.tensor([1.5, 1.5, 0.6, 0.4]).repeat(FRAMES // 4)
CLOSURE_WEIGHT = 1.2
#: Making an example costs as much as learning from it, so each is used about four times.
POOL, FRESH_PER_STEP = 8000, 6
PRUNING_EXAMPLES = 200
ROW_SAMPLES = FRAME * features.FRAMES_PER_ROW
QUIET_SAMPLES = 8 * ROW_SAMPLES
#: Rows, and each frame's share of each phone.
Example = tuple[Tensor, Tensor]


class LiveExamples(CharacterExamples):
    def _rows(self, wave: Floats) -> Floats:
        """A stream may have only just begun, or have had the same voice or a long pause before."""
        chance = self.rng.random()
        if chance < 0.45:
            return features.extract(wave, live=True)
        if chance < 0.75:
            before = wave[int(self.rng.integers(FRAMES // 4, FRAMES // 2)) * ROW_SAMPLES :]
        else:
            pieces = wave.reshape(-1, QUIET_SAMPLES)
            before = np.tile(pieces[np.square(pieces).sum(1).argmin()], self.rng.integers(4, 24))
        return features.extract(np.concatenate((before, wave)), live=True)[len(before) // ROW_SAMPLES :]

    def _room_tone(self) -> Floats:
        """Some start out of digital silence, as a microphone does."""
        tone = self.room.tones[self.rng.integers(len(self.room.tones))][: FRAMES * FRAME].copy()
        tone[: int(self.rng.integers(0, 40_000)) * (self.rng.random() < 0.4)] = 0
        return self._rows(self.empty_room.record(tone, 0))

    def any(self) -> tuple[Floats, Shares]:
        chance = self.rng.random()
        targets = CERTAIN[np.full(FRAMES, SILENCE)]
        if chance < 0.82:
            return self._rows(self.room.record(self._speech(self._any_clip(), targets), BACKGROUND_SHARE)), targets
        if chance < 0.945:
            return self.character(0.1 if chance < 0.895 else 0.8)
        return self.voiceless() if chance < 0.988 else self._room_tone(), targets

    def more(self, count: int) -> list[Example]:
        made = (self.any() for _ in range(count))
        return [(torch.from_numpy(rows).bfloat16(), torch.from_numpy(targets)) for rows, targets in made]


def _batch(rng: np.random.Generator, pool: list[Example], size: int) -> tuple[Tensor, Tensor]:
    """Each example starts a row later half of the time, which pairs its rows the other way."""
    chosen = [(*pool[int(index)], int(rng.integers(2))) for index in rng.integers(len(pool), size=size)]
    rows = torch.stack([rows[skipped : len(rows) - 2 + skipped] for rows, _, skipped in chosen])
    targets = torch.stack([targets[2 * skipped : FRAMES - 4 + 2 * skipped] for _, targets, skipped in chosen])
    return rows, targets


def main() -> None:
    parser = arguments.for_training(__doc__, has_original=True)
    parser.add_argument("--start", type=Path, help="a listener's checkpoint, to go on from in place of pruning")
    args = parser.parse_args()
    student = Network()
    matrices = [layer.weight for layer in student.modules() if isinstance(layer, torch.nn.Linear)]
    others = [p for p in student.parameters() if all(p is not matrix for matrix in matrices)]
    optimisers = [Soap(matrices), torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0, fused=True)]
    schedule = learning.Schedule(args.steps, peak_rate=2e-3, warm_up_steps=30)
    run = learning.Run(args.checkpoint, student, optimisers, schedule)
    examples = LiveExamples(args.packs, dict(args.mix), args.labels, seed=run.step)
    pool = examples.more(2 * PRUNING_EXAMPLES)
    if run.step == 0 and args.start:
        student.load_state_dict(torch.load(args.start))
    elif run.step == 0:
        typical, _ = _batch(examples.rng, pool, PRUNING_EXAMPLES)
        student.load_state_dict(pruned(offline.load(args.original), typical.float()).state_dict())
    while run.step < args.steps:
        pool = pool[-POOL:] + examples.more(FRESH_PER_STEP)
        rows, targets = _batch(examples.rng, pool, PROMPT_EXAMPLES)
        weighted = targets * PROMPT_FRAME_WEIGHTS[: targets.shape[1], None]
        prompt = learning.loss_of(student(rows, PROMPT), weighted, CLOSURE_WEIGHT)
        prompt.backward()
        rows, targets = _batch(examples.rng, pool, PATIENT_EXAMPLES)
        patient = learning.loss_of(student(rows, PATIENT), targets, CLOSURE_WEIGHT)
        patient.backward()
        run.advance(prompt=prompt.item(), patient=patient.item())
    run.finish()


if __name__ == "__main__":
    main()
