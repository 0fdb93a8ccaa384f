"""Depthwise convolution over time. PyTorch's gradient of it on a CPU would take a fifth of a training step."""

from typing import Any

import numpy as np
import torch
from numba import njit
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from .store import Floats


def _convolve(x: Tensor, kernel: Tensor) -> Tensor:
    width, _, _, taps = kernel.shape
    image = x[:, None].permute(0, 3, 1, 2)
    return functional.conv2d(image, kernel.to(x.dtype), padding=(0, taps // 2), groups=width).permute(0, 2, 3, 1)[:, 0]


@njit(cache=True, fastmath=True)
def _kernel_gradient(x: NDArray[np.uint16], gradient: NDArray[np.uint16], taps: int) -> Floats:
    """Both arrays hold the bits of bfloat16 numbers."""
    batch, steps, width = x.shape
    total = np.zeros((taps, width), np.float32)
    wide_x, wide_gradient = np.zeros((steps + taps, width), np.uint32), np.zeros((steps, width), np.uint32)
    x_values, gradient_values = wide_x.view(np.float32), wide_gradient.view(np.float32)
    for item in range(batch):
        for step in range(steps):
            padded = wide_x[step + taps // 2]
            for channel in range(width):
                padded[channel] = np.uint32(x[item, step, channel]) << np.uint32(16)
                wide_gradient[step, channel] = np.uint32(gradient[item, step, channel]) << np.uint32(16)
        for step in range(steps):
            for tap in range(taps):
                sums, inputs, slopes = total[tap], x_values[step + tap], gradient_values[step]
                for channel in range(width):
                    sums[channel] += inputs[channel] * slopes[channel]
    return total


class Depthwise(torch.autograd.Function):
    """Convolves (batch, time, channel) with a kernel of (channel, 1, 1, taps). Its gradient needs bfloat16."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, kernel: Tensor) -> Tensor:
        ctx.save_for_backward(x, kernel)
        return _convolve(x, kernel)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        x, kernel = ctx.saved_tensors
        x_bits, gradient_bits = (t.detach().contiguous().view(torch.uint16).numpy() for t in (x, gradient))
        total = torch.from_numpy(_kernel_gradient(x_bits, gradient_bits, kernel.shape[-1]))
        return _convolve(gradient, kernel.flip(-1)), total.T.contiguous().view(kernel.shape)
