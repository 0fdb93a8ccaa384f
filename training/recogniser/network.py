"""The network: convolutional blocks at 50 Hz around a wider stack at 25 Hz."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from . import features
from .depthwise import Depthwise
from .phones import PHONES
from .store import FRAME, Floats

OUTER_WIDTH, INNER_WIDTH = 160, 256
OUTER_TAPS, INNER_TAPS = 5, 7
#: A new network has this many blocks. Training adds inner ones later.
OUTER_BLOCKS, INNER_BLOCKS = 2, 6


class Block(nn.Module):
    """Mixes each channel over time, then the channels of each step."""

    def __init__(self, width: int, taps: int, units: int | None = None) -> None:
        super().__init__()
        units = units or 2 * width
        kernel = torch.randn(width, 1, 1, taps) * 0.25
        kernel[..., taps // 2] += 0.6
        self.kernel = nn.Parameter(kernel)
        self.norm = nn.LayerNorm(width)
        self.widen = nn.Linear(width, units)
        self.narrow = nn.Linear(units, width, bias=False)

    def hidden(self, x: Tensor) -> Tensor:
        return self.widen(self.norm(Depthwise.apply(x, self.kernel))).relu()

    def forward(self, x: Tensor) -> Tensor:
        return x + self.narrow(self.hidden(x))


class Network(nn.Module):
    def __init__(self, inner_units: Sequence[int] = (2 * INNER_WIDTH,) * INNER_BLOCKS) -> None:
        """`inner_units` has the hidden width of each inner block."""
        super().__init__()
        self.stem = nn.Linear(features.ROW_WIDTH, OUTER_WIDTH)
        self.early = nn.Sequential(*(Block(OUTER_WIDTH, OUTER_TAPS) for _ in range(OUTER_BLOCKS)))
        self.down = nn.Linear(2 * OUTER_WIDTH, INNER_WIDTH, bias=False)
        self.inner = nn.Sequential(*(Block(INNER_WIDTH, INNER_TAPS, units) for units in inner_units))
        self.up = nn.Linear(INNER_WIDTH, 2 * OUTER_WIDTH, bias=False)
        self.late = nn.Sequential(*(Block(OUTER_WIDTH, OUTER_TAPS) for _ in range(OUTER_BLOCKS)))
        self.norm = nn.LayerNorm(OUTER_WIDTH)
        self.head = nn.Linear(OUTER_WIDTH, features.FRAMES_PER_ROW * len(PHONES))

    def forward(self, rows: Tensor) -> Tensor:
        """From an even number of feature rows to each frame's phone logits."""
        x = self.early(self.stem(rows))
        wide = self.inner(self.down(x.reshape(len(x), -1, 2 * OUTER_WIDTH)))
        x = self.late(x + self.up(wide).reshape(x.shape))
        return self.head(self.norm(x)).reshape(len(x), -1, len(PHONES))

    @torch.inference_mode()
    def hear(self, wave: Floats) -> Floats:
        """Each frame's probability of each phone."""
        rows = padded(torch.from_numpy(features.extract(wave)))
        with torch.autocast("cpu", torch.bfloat16):
            logits = self(rows[None])
        return logits[0, : len(wave) // FRAME].float().softmax(-1).numpy()

    def deepen(self, places: Sequence[int]) -> None:
        """Adds inner blocks, which change nothing until they have learnt."""
        for place in places:
            block = Block(INNER_WIDTH, INNER_TAPS)
            nn.init.zeros_(block.narrow.weight)
            self.inner.insert(place, block)


def padded(rows: Tensor) -> Tensor:
    """Few distinct lengths keep PyTorch's cache of kernels small."""
    return torch.cat((rows, rows[-1:].expand(-len(rows) % 16, -1)))


def sized_for(tensors: dict[str, Tensor]) -> Network:
    """An untrained network with the blocks of a checkpoint or of a file of weights."""
    biases = (f"inner.{number}.widen.bias" for number in range(len(tensors)))
    return Network([len(tensors[name]) for name in biases if name in tensors])


def load(checkpoint: Path) -> Network:
    tensors = torch.load(checkpoint)
    network = sized_for(tensors)
    network.load_state_dict(tensors)
    return network.eval().requires_grad_(False)
