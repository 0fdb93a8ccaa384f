"""Labels packs anew: aligns their texts with a checkpoint, then snaps the boundaries to acoustic landmarks."""

import argparse
from pathlib import Path

import numpy as np
from numba import njit
from numpy.typing import NDArray

from . import landmarks, network, pronounce, store
from .phones import INDEX, SILENCE
from .store import Clip, Floats, Labels

OTHER_CHOICE_COST = 0.7
PAUSE_COST = 3.0
PAUSE_FRAMES, PHONE_FRAMES = 6, 2
#: The share of each pack that is dropped for fitting its text worst.
DROPPED = {"librispeech": 0.01, "arctic": 0.0, "voice": 0.05, "learners": 0.25, "languages": 0.25}
#: States that lead on, each with the cost of doing so. State -1 is the start.
Exits = list[tuple[int, float]]


class Graph:
    def __init__(self, words: list[pronounce.Word]) -> None:
        self.phones: list[int] = []
        self.arcs: list[tuple[int, int, float]] = []
        exits: Exits = [(-1, 0.0)]
        exits += self._add(SILENCE, 1, exits, 0.0)
        for word in words:
            ends = [end for slots in word for end in self._add_slots(slots, exits)]
            exits = ends + self._add(SILENCE, PAUSE_FRAMES, ends, PAUSE_COST)
        self.ends = np.array([state for state, _ in exits + self._add(SILENCE, 1, exits, 0.0) if state >= 0])

    def _add(self, phone: int, frames: int, entries: Exits, cost: float) -> Exits:
        first = len(self.phones)
        last = first + frames - 1
        self.phones += [phone] * frames
        self.arcs += [(state, first, cost + more) for state, more in entries]
        self.arcs += [(state, min(state + 1, last), 0.0) for state in range(first, last + 1)]
        return [(last, 0.0)]

    def _add_slots(self, slots: list[pronounce.Slot], exits: Exits) -> Exits:
        for slot in slots:
            entries, exits = exits, []
            for choice, name in enumerate(slot):
                cost = OTHER_CHOICE_COST if choice else 0.0
                skipped = [(state, cost + more) for state, more in entries]
                exits += self._add(INDEX[name], PHONE_FRAMES, entries, cost) if name else skipped
        return exits


@njit(cache=True)
def _best_path(scores: Floats, phones: NDArray[np.int64], arcs: NDArray[np.float64], ends: NDArray[np.int64]) -> Labels:
    sources, targets, costs = arcs[:, 0].astype(np.int32), arcs[:, 1].astype(np.int32), arcs[:, 2].copy()
    came_from = np.zeros((len(scores), len(phones)), np.int32)
    best = np.full(len(phones) + 1, -1e30)
    best[-1] = 0
    for frame in range(len(scores)):
        before, best = best, np.full(len(phones) + 1, -1e30)
        for arc in range(len(arcs)):
            source, target = sources[arc], targets[arc]
            score = before[source] - costs[arc] + scores[frame, phones[target]]
            if score > best[target]:
                best[target], came_from[frame, target] = score, source
    state = ends[np.argmax(best[ends])]
    labels = np.zeros(len(scores), np.int8)
    for frame in range(len(scores) - 1, -1, -1):
        labels[frame], state = phones[state], came_from[frame, state]
    return labels


def align(listener: network.Network, clip: Clip, words: list[pronounce.Word]) -> tuple[Labels, float]:
    """The labels, and how well they fit: the mean log probability of the frames that are not plain silence."""
    heard = listener.hear(clip.wave())
    # Stress is the dictionary's to decide.
    for full, reduced in (INDEX["AH"], INDEX["AX"]), (INDEX["IH"], INDEX["IX"]):
        heard[:, full] = heard[:, reduced] = np.logaddexp(heard[:, full], heard[:, reduced])
    heard = np.maximum(heard, -10)
    graph = Graph(words)
    labels = _best_path(heard, np.array(graph.phones), np.array(graph.arcs), graph.ends)
    judged = (labels != SILENCE) | (heard[:, SILENCE] < -0.7)
    fit = heard[np.arange(len(labels)), labels][judged].mean() if labels.any() else -np.inf
    return landmarks.snap(labels, clip.wave()), float(fit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packs", type=Path)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("name")
    parser.add_argument("--only", nargs="+", default=list(DROPPED), metavar="PACK")
    args = parser.parse_args()
    listener = network.load(args.checkpoint)
    for pack in args.only:
        aligned = {}
        for clip in store.load(args.packs, pack):
            language = clip.name.split("/")[0]
            words = pronounce.by_rule(clip.text, language) if pack == "languages" else pronounce.english(clip.text)
            if words:
                aligned[clip.name] = align(listener, clip, words)
        fits = [fit for _, fit in aligned.values()]
        worst = np.quantile(fits, DROPPED[pack], method="lower")
        kept = {name: labels for name, (labels, fit) in aligned.items() if fit >= worst}
        store.save_labels(args.packs, pack, args.name, kept)
        print(f"{pack}: kept {len(kept)} clips; median fit {np.median(fits):.2f}, worst {worst:.2f}", flush=True)


if __name__ == "__main__":
    main()
