"""Trains the teacher: a small network that names each frame's phone from what Whisper hears."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from . import arguments, features, learning, store, whisper
from .examples import CERTAIN, is_held_out
from .features import FRAMES_PER_ROW
from .network import Block, padded
from .phones import PHONES
from .store import FRAME, Clip, Floats

INPUT_WIDTH = whisper.WIDTH + features.ROW_WIDTH
WIDTH, TAPS, BLOCKS = 256, 5, 4
PIECE, CROP_ROWS = 32, 64
DROPOUT = 0.1
CLOSURE_WEIGHT = 1.3


def rows_of(wave: Floats) -> Tensor:
    """Whisper's rows beside the product's own, which place an edge more exactly."""
    own = torch.from_numpy(features.extract(wave))
    return torch.cat((whisper.encode(wave)[: len(own)].half(), own.half()), 1)


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.mean, self.spread = nn.Buffer(torch.zeros(INPUT_WIDTH)), nn.Buffer(torch.ones(INPUT_WIDTH))
        self.stem = nn.Linear(INPUT_WIDTH, WIDTH)
        self.blocks = nn.Sequential(*(Block(WIDTH, TAPS) for _ in range(BLOCKS)))
        self.norm = nn.LayerNorm(WIDTH)
        self.head = nn.Linear(WIDTH, FRAMES_PER_ROW * len(PHONES))

    def forward(self, rows: Tensor) -> Tensor:
        x = self.stem(functional.dropout((rows - self.mean) / self.spread, DROPOUT, self.training))
        return self.head(self.norm(self.blocks(x))).reshape(len(x), -1, len(PHONES))

    @torch.inference_mode()
    def hear(self, wave: Floats) -> Floats:
        """Each frame's probability of each phone."""
        rows = padded(rows_of(wave))
        with torch.autocast("cpu", torch.bfloat16):
            logits = self(rows[None])[0]
        return logits[: len(wave) // FRAME].float().softmax(-1).numpy()


def load(checkpoint: Path) -> Teacher:
    teacher = Teacher()
    teacher.load_state_dict(torch.load(checkpoint))
    return teacher.eval()


def crops(rows: Tensor, labels: Tensor, seed: int) -> learning.Pieces:
    torch.manual_seed(seed)
    while True:
        chosen = torch.randint(len(rows) - CROP_ROWS, (PIECE, 1)) + torch.arange(CROP_ROWS)
        yield rows[chosen], torch.from_numpy(CERTAIN)[labels[chosen].flatten(1)]


def main() -> None:
    parser = arguments.for_training(__doc__, has_mix=False)
    parser.add_argument(
        "--every", nargs="+", type=arguments.named_number, required=True, metavar="PACK=N", help="take every Nth clip"
    )
    args = parser.parse_args()
    torch.manual_seed(0)
    clips: list[Clip] = []
    for pack, every in args.every:
        clips += store.load(args.packs, pack, args.labels)[:: int(every)]
    clips = [clip for clip in clips if clip.words and not is_held_out(clip)]
    counts = [len(clip.labels) // FRAMES_PER_ROW for clip in clips]
    rows = torch.cat([rows_of(clip.wave())[:count] for clip, count in zip(clips, counts, strict=True)])
    labels = np.concatenate([clip.labels[: FRAMES_PER_ROW * count] for clip, count in zip(clips, counts, strict=True)])
    teacher = Teacher()
    teacher.spread, teacher.mean = torch.std_mean(rows[::50].float(), 0)
    row_labels = torch.from_numpy(labels).long().view(-1, FRAMES_PER_ROW)
    learning.fit(teacher, lambda step: crops(rows, row_labels, step), args.steps, CLOSURE_WEIGHT, args.checkpoint)


if __name__ == "__main__":
    main()
