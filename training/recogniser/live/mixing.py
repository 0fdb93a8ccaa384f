"""A depthwise convolution and a layer norm in one pass. Apart, they would take a third of a training step."""

from typing import Any

import numpy as np
import torch
from numba import njit
from numpy.typing import NDArray
from torch import Tensor

from ..store import Floats

TAPS = 5
EPSILON = 1e-5
#: Numbers in bfloat16, which NumPy lacks: the upper half of a float32.
Bits = NDArray[np.uint16]


@njit(cache=True, fastmath=True)
def _widen(bits: Bits, numbers: Floats) -> None:
    source, target = bits.reshape(-1), numbers.reshape(-1).view(np.uint32)
    for index in range(len(source)):
        target[index] = np.uint32(source[index]) << np.uint32(16)


@njit(cache=True, fastmath=True)
def _narrow(numbers: Floats, bits: Bits) -> None:
    source, target = numbers.reshape(-1).view(np.uint32), bits.reshape(-1)
    for index in range(len(source)):
        target[index] = np.uint32(source[index] + np.uint32(0x8000)) >> np.uint32(16)


@njit(cache=True, fastmath=True)
def _forward(x: Bits, kernel: Floats, behind: int) -> tuple[Bits, Floats]:
    batch, steps, width = x.shape
    out, gains = np.empty_like(x), np.empty((batch, steps), np.float32)
    padded, normed = np.zeros((steps + TAPS - 1, width), np.float32), np.empty((steps, width), np.float32)
    for item in range(batch):
        _widen(x[item], padded[behind : behind + steps])
        for step in range(steps):
            mean, square = np.float32(0), np.float32(0)
            for channel in range(width):
                mixed = np.float32(0)
                for tap in range(TAPS):
                    mixed += padded[step + tap, channel] * kernel[tap, channel]
                normed[step, channel] = mixed
                mean += mixed
                square += mixed * mixed
            mean /= np.float32(width)
            gain = gains[item, step] = np.float32(1 / np.sqrt(square / width - mean * mean + EPSILON))
            for channel in range(width):
                normed[step, channel] = (normed[step, channel] - mean) * gain
        _narrow(normed, out[item])
    return out, gains


@njit(cache=True, fastmath=True)
def _backward(x: Bits, kernel: Floats, behind: int, out: Bits, gains: Floats, gradient: Bits) -> tuple[Bits, Floats]:
    batch, steps, width = x.shape
    of_x, of_kernel = np.empty_like(x), np.zeros_like(kernel)
    inputs, normed = np.empty((steps, width), np.float32), np.empty((steps, width), np.float32)
    # The gradient of the mixed rows, padded so that an input's taps lie in reverse order from its own step on.
    slopes, ahead = np.zeros((steps + TAPS - 1, width), np.float32), TAPS - 1 - behind
    for item in range(batch):
        _widen(x[item], inputs)
        _widen(out[item], normed)
        _widen(gradient[item], slopes[ahead : ahead + steps])
        for step in range(steps):
            row, gain = slopes[ahead + step], gains[item, step]
            mean, along = np.float32(0), np.float32(0)
            for channel in range(width):
                mean += row[channel]
                along += row[channel] * normed[step, channel]
            mean /= np.float32(width)
            along /= np.float32(width)
            for channel in range(width):
                row[channel] = (row[channel] - mean - along * normed[step, channel]) * gain
        for step in range(steps):
            for tap in range(TAPS):
                row = slopes[step + TAPS - 1 - tap]
                for channel in range(width):
                    of_kernel[tap, channel] += row[channel] * inputs[step, channel]
            for channel in range(width):
                total = np.float32(0)
                for tap in range(TAPS):
                    total += slopes[step + TAPS - 1 - tap, channel] * kernel[tap, channel]
                normed[step, channel] = total
        _narrow(normed, of_x[item])
    return of_x, of_kernel


def _bits(x: Tensor) -> Bits:
    return x.detach().bfloat16().contiguous().view(torch.uint16).numpy()


class MixAndNorm(torch.autograd.Function):
    """Takes (batch, time, channel) in bfloat16, a kernel of (tap, channel), and how many taps lie in the past."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, kernel: Tensor, behind: int) -> Tensor:
        inputs = _bits(x), kernel.detach().numpy(), behind
        out, gains = _forward(*inputs)
        ctx.kept = (*inputs, out, gains)
        return torch.from_numpy(out).view(torch.bfloat16)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        of_x, of_kernel = _backward(*ctx.kept, _bits(gradient))
        return torch.from_numpy(of_x).view(torch.bfloat16), torch.from_numpy(of_kernel), None
