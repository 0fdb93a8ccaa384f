"""The listener's network: the recogniser, pruned, with two sets of kernels over one set of matrices.

With the prompt kernels it sees nothing beyond a pair of rows. With the patient ones it sees 300 ms further.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .. import features
from .. import network as offline
from ..network import INNER_WIDTH, OUTER_WIDTH
from ..phones import PHONES
from .mixing import TAPS, MixAndNorm

PROMPT, PATIENT = "prompt", "patient"
MANNERS = (PROMPT, PATIENT)
INNER_UNITS = 224
#: The recogniser's inner blocks that are kept. Those between them were added last, and do least.
KEPT_INNER = (0, 1, 3, 5, 7, 9)
#: For each block, how many of its patient taps lie in the future.
EARLY_AHEAD, INNER_AHEAD, LATE_AHEAD = (2, 1), (1, 1, 1, 1, 1, 0), (1, 1)


class Block(nn.Module):
    def __init__(self, width: int, units: int, ahead: int) -> None:
        super().__init__()
        self.ahead = {PROMPT: 0, PATIENT: ahead}
        self.kernel = nn.ParameterDict({manner: torch.zeros(TAPS, width) for manner in MANNERS})
        self.bias = nn.ParameterDict({manner: torch.zeros(units) for manner in MANNERS})
        self.widen = nn.Linear(width, units, bias=False)
        self.narrow = nn.Linear(units, width, bias=False)

    def hidden(self, x: Tensor, manner: str) -> Tensor:
        mixed = MixAndNorm.apply(x, self.kernel[manner], TAPS - 1 - self.ahead[manner])
        return torch.addmm(self.bias[manner], mixed.flatten(0, 1).to(x.dtype), self.widen.weight.T).relu_()

    def forward(self, x: Tensor, manner: str) -> Tensor:
        return torch.addmm(x.flatten(0, 1), self.hidden(x, manner), self.narrow.weight.T).view(x.shape)


class Stack(nn.ModuleList):
    def forward(self, x: Tensor, manner: str) -> Tensor:
        for block in self:
            x = block(x, manner)
        return x


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Linear(features.LIVE_ROW_WIDTH, OUTER_WIDTH)
        self.early = Stack(Block(OUTER_WIDTH, 2 * OUTER_WIDTH, ahead) for ahead in EARLY_AHEAD)
        self.down = nn.Linear(2 * OUTER_WIDTH, INNER_WIDTH, bias=False)
        self.inner = Stack(Block(INNER_WIDTH, INNER_UNITS, ahead) for ahead in INNER_AHEAD)
        self.up = nn.Linear(INNER_WIDTH, 2 * OUTER_WIDTH, bias=False)
        self.late = Stack(Block(OUTER_WIDTH, 2 * OUTER_WIDTH, ahead) for ahead in LATE_AHEAD)
        outputs = features.FRAMES_PER_ROW * len(PHONES)
        self.head = nn.ModuleDict({manner: nn.Linear(OUTER_WIDTH, outputs) for manner in MANNERS})

    @torch.autocast("cpu", torch.bfloat16)
    def forward(self, rows: Tensor, manner: str) -> Tensor:
        """From an even number of live rows to each frame's phone logits."""
        x = self.early(self.stem(rows), manner)
        wide = self.inner(self.down(_paired(x)), manner)
        x = self.late(x + self.up(wide).reshape(x.shape), manner)
        return self.head[manner](functional.layer_norm(x, (OUTER_WIDTH,))).reshape(len(x), -1, len(PHONES))


def _paired(x: Tensor) -> Tensor:
    return x.reshape(len(x), -1, 2 * OUTER_WIDTH)


def _without_norm(norm: nn.LayerNorm, layer: nn.Linear) -> tuple[Tensor, Tensor]:
    """The weights and bias that also do the scale and shift of the norm before them."""
    return layer.weight * norm.weight, layer.bias + layer.weight @ norm.bias


def _inherit(block: Block, original: offline.Block, units: Tensor) -> None:
    """A tap that may not reach its row any more falls on the nearest row that it may."""
    weights, bias = _without_norm(original.norm, original.widen)
    block.widen.weight.copy_(weights[units])
    block.narrow.weight.copy_(original.narrow.weight[:, units])
    taps = original.kernel[:, 0, 0].T
    for manner in MANNERS:
        block.bias[manner].copy_(bias[units])
        places = torch.arange(len(taps)) - len(taps) // 2 + TAPS - 1 - block.ahead[manner]
        block.kernel[manner].index_add_(0, places.clamp(0, TAPS - 1), taps)


@torch.no_grad()
def pruned(original: offline.Network, rows: Tensor) -> Network:
    """Keeps the inner units that do most on `rows`, and fits their outputs to what all the units gave."""
    network = Network()
    own_frames = features.FRAMES_PER_ROW * features.BANDS
    is_known = torch.ones(features.LIVE_ROW_WIDTH, dtype=torch.bool)
    is_known[own_frames : own_frames + features.BANDS] = False
    network.stem.weight.zero_()[:, is_known] = original.stem.weight
    network.stem.bias.copy_(original.stem.bias)
    network.down.weight.copy_(original.down.weight)
    network.up.weight.copy_(original.up.weight)
    for block, source in zip([*network.early, *network.late], [*original.early, *original.late], strict=True):
        _inherit(block, source, torch.arange(2 * OUTER_WIDTH))
    weights, bias = _without_norm(original.norm, original.head)
    for head in network.head.values():
        head.load_state_dict({"weight": weights, "bias": bias})

    x = wanted = original.down(_paired(original.early(original.stem(rows[..., is_known]))))
    for block, first, end in zip(network.inner, KEPT_INNER, [*KEPT_INNER[1:], len(original.inner)], strict=True):
        source = original.inner[first]
        worth = source.hidden(wanted).std((0, 1)) * source.narrow.weight.norm(dim=0)
        _inherit(block, source, worth.topk(INNER_UNITS).indices)
        wanted = original.inner[first:end](wanted)
        hidden = block.hidden(x, PATIENT)
        products = hidden.T @ hidden
        ridge = 0.01 * products.diagonal().mean() * torch.eye(INNER_UNITS)
        block.narrow.weight.copy_(torch.linalg.solve(products + ridge, hidden.T @ (wanted - x).flatten(0, 1)).T)
        x = block(x, PATIENT)
    return network
