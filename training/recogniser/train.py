"""Trains the recogniser on one of the packs' sets of labels."""

import zlib
from pathlib import Path

import torch
from torch import Tensor

from . import arguments, features, learning, network
from .examples import Examples

PIECE = 24
CLOSURE_WEIGHT = 1.6
MASKED_SHARE, MOST_MASKED_BANDS = 0.5, 9


def masked(rows: Tensor) -> Tensor:
    """Hides a few bands of some examples, so that no single one is relied on."""
    place, width, chance = torch.rand(3, len(rows), 1, 1)
    column = torch.arange(features.ROW_WIDTH)
    is_near = (column % features.BANDS - place * features.BANDS).abs() < width * MOST_MASKED_BANDS / 2
    is_spectrum = column < features.FRAMES_PER_ROW * features.BANDS
    return rows.masked_fill(is_near & is_spectrum & (chance < MASKED_SHARE), 0)


def main() -> None:
    parser = arguments.for_training(__doc__)
    parser.add_argument("--start", type=Path, help="a checkpoint to start from")
    parser.add_argument("--deepen", type=int, nargs="+", default=[], metavar="PLACE", help="where to add inner blocks")
    args = parser.parse_args()
    torch.manual_seed(0)
    student = network.load(args.start) if args.start else network.Network()
    student.deepen(args.deepen)

    def pieces_from(step: int) -> learning.Pieces:
        seed = zlib.crc32(args.checkpoint.name.encode()) + step
        examples = Examples(args.packs, dict(args.mix), args.labels, seed)
        return ((masked(rows), targets) for rows, targets in examples.batches(PIECE))

    learning.fit(student, pieces_from, args.steps, CLOSURE_WEIGHT, args.checkpoint)


if __name__ == "__main__":
    main()
