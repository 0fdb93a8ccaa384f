"""Writes the listener's checkpoint as the file of 8-bit weights that the product embeds, and restores one from it."""

import argparse
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from ..phones import PHONES
from .network import MANNERS, Block, Network

LARGEST_WEIGHT = 127


def quantise(network: Network) -> dict[str, Tensor]:
    """The product scales each layer's inputs as they come, so no ranges need measuring."""
    tensors = {}
    for name, layer in network.named_modules():
        if isinstance(layer, nn.Linear):
            steps = layer.weight.abs().amax(1) / LARGEST_WEIGHT
            tensors[f"{name}.weights"] = (layer.weight / steps[:, None]).round().to(torch.int8)
            tensors[f"{name}.steps"] = steps
            if layer.bias is not None:
                tensors[f"{name}.bias"] = layer.bias
        if isinstance(layer, Block):
            for manner in MANNERS:
                tensors[f"{name}.{manner}.kernel"] = layer.kernel[manner]
                tensors[f"{name}.{manner}.bias"] = layer.bias[manner]
                tensors[f"{name}.{manner}.ahead"] = torch.tensor([float(layer.ahead[manner])])
    return tensors


@torch.no_grad()
def restore(tensors: dict[str, Tensor]) -> Network:
    network = Network()
    for name, layer in network.named_modules():
        if isinstance(layer, nn.Linear):
            layer.weight.copy_(tensors[f"{name}.weights"] * tensors[f"{name}.steps"][:, None])
            if layer.bias is not None:
                layer.bias.copy_(tensors[f"{name}.bias"])
        if isinstance(layer, Block):
            for manner in MANNERS:
                layer.kernel[manner].copy_(tensors[f"{name}.{manner}.kernel"])
                layer.bias[manner].copy_(tensors[f"{name}.{manner}.bias"])
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=("write", "restore"))
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    args = parser.parse_args()
    if args.command == "restore":
        torch.save(restore(load_file(args.source)).state_dict(), args.target)
    else:
        network = Network().requires_grad_(False)
        network.load_state_dict(torch.load(args.source))
        save_file(quantise(network), args.target, {"phones": " ".join(PHONES)})


if __name__ == "__main__":
    main()
