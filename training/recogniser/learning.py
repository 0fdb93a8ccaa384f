"""What every kind of training here has in common."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from .phones import IS_CLOSURE, VISEME_OF
from .store import WHOLE

#: A batch goes through in pieces that fit the processor's cache.
PIECES_PER_STEP = 2
STEPS_PER_REPORT = 50
IN_VISEME = functional.one_hot(torch.from_numpy(VISEME_OF)).float()
#: Inputs, each with every frame's share of each phone.
Pieces = Iterator[tuple[Tensor, Tensor]]


@dataclass(frozen=True)
class Schedule:
    """How the learning rate rises and falls over a run."""

    steps: int
    peak_rate: float = 3e-3
    warm_up_steps: int = 100
    #: The last part of a run, over which the rate falls to nothing.
    cooling_share: float = 0.85

    def rate(self, step: int) -> float:
        warming = (step + 1) / self.warm_up_steps
        cooling = (self.steps - step) / (self.cooling_share * self.steps)
        return self.peak_rate * min(warming, 1, cooling)


def loss_of(logits: Tensor, targets: Tensor, closure_weight: float) -> Tensor:
    """Cross-entropy of the phone plus that of its viseme, as a wrong phone of the right shape is not seen."""
    wanted = targets * torch.where(torch.from_numpy(IS_CLOSURE), closure_weight, 1.0) / WHOLE
    phones = logits.float().log_softmax(-1)
    visemes = (phones.exp() @ IN_VISEME + 1e-8).log()
    return -((wanted * phones).sum(-1) + (wanted @ IN_VISEME * visemes).sum(-1)).mean() / 2


def optimisers_for(network: nn.Module) -> list[torch.optim.Optimizer]:
    matrices = [p for name, p in network.named_parameters() if p.ndim == 2 and not name.startswith("head")]
    others = [p for p in network.parameters() if all(p is not matrix for matrix in matrices)]
    return [
        torch.optim.Muon(matrices, weight_decay=0.05, momentum=0.92, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
    ]


class Run:
    """Takes steps, and saves its state beside `checkpoint` as it goes. A run that was stopped goes on from there."""

    def __init__(
        self, checkpoint: Path, network: nn.Module, optimisers: list[torch.optim.Optimizer], schedule: Schedule
    ) -> None:
        torch.set_flush_denormal(True)
        self.checkpoint = checkpoint
        self.network = network
        self.optimisers = optimisers
        self.schedule = schedule
        self.state = checkpoint.with_suffix(".state")
        self.step = 0
        self.totals: Counter[str] = Counter()
        if self.state.exists():
            self.step, weights, moments = torch.load(self.state)
            network.load_state_dict(weights)
            for optimiser, saved in zip(optimisers, moments, strict=True):
                optimiser.load_state_dict(saved)

    def advance(self, **figures: float) -> None:
        """Follows the gradients that the network holds. The means of `figures` are printed now and then."""
        nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = self.schedule.rate(self.step)
            optimiser.step()
            optimiser.zero_grad()
        self.step += 1
        self.totals.update(figures)
        if self.step % STEPS_PER_REPORT == 0:
            moments = [optimiser.state_dict() for optimiser in self.optimisers]
            _save((self.step, self.network.state_dict(), moments), self.state)
            means = "  ".join(f"{name} {total / STEPS_PER_REPORT:.4f}" for name, total in self.totals.items())
            print(f"step {self.step}  {means}  {time.process_time():.0f} s", flush=True)
            self.totals.clear()

    def finish(self) -> None:
        _save(self.network.state_dict(), self.checkpoint)
        self.state.unlink(missing_ok=True)


def _save(value: object, path: Path) -> None:
    partial = path.with_suffix(".partial")
    torch.save(value, partial)
    partial.replace(path)


def fit(
    network: nn.Module, pieces_from: Callable[[int], Pieces], steps: int, closure_weight: float, checkpoint: Path
) -> None:
    """`pieces_from` takes the first step, so that a resumed run can draw other examples."""
    run = Run(checkpoint, network, optimisers_for(network.requires_grad_().train()), Schedule(steps))
    pieces = pieces_from(run.step)
    while run.step < steps:
        total = 0.0
        for _ in range(PIECES_PER_STEP):
            inputs, targets = next(pieces)
            with torch.autocast("cpu", torch.bfloat16):
                logits = network(inputs)
            loss = loss_of(logits, targets, closure_weight) / PIECES_PER_STEP
            loss.backward()
            total += loss.item()
        run.advance(loss=total)
    run.finish()
