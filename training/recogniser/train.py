"""Trains one stage, from nothing or from the checkpoint of the stage before."""

import argparse
import copy
import time
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from .examples import Examples
from .network import Network
from .phones import IS_CLOSURE, VISEME_OF

BATCH, PIECE = 64, 32
PEAK_RATE = 4e-3
WARM_UP_STEPS = 60
CLOSURE_WEIGHT = 1.6
IN_VISEME = functional.one_hot(torch.from_numpy(VISEME_OF)).float()
SAME_VISEME = IN_VISEME @ IN_VISEME.T
FRAME_WEIGHT = torch.where(torch.from_numpy(IS_CLOSURE), CLOSURE_WEIGHT, 1.0)


def loss_of(network: Network, rows: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy of the phone plus that of its viseme, as a wrong phone of the right shape is not seen."""
    with torch.autocast("cpu", torch.bfloat16):
        logits = network(rows)
    log_probabilities = logits.float().log_softmax(-1)
    phone = log_probabilities.gather(-1, labels[..., None])[..., 0]
    viseme = ((log_probabilities.exp() * SAME_VISEME[labels]).sum(-1) + 1e-8).log()
    return -((phone + viseme) * FRAME_WEIGHT[labels]).mean() / 2


def optimisers_for(network: Network) -> list[torch.optim.Optimizer]:
    matrices = [p for name, p in network.named_parameters() if p.ndim == 2 and not name.startswith("head")]
    others = [p for p in network.parameters() if all(p is not matrix for matrix in matrices)]
    return [
        torch.optim.Muon(matrices, weight_decay=0.05, momentum=0.92, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
    ]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packs", type=Path)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--resume", type=Path)
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--rate", type=float, nargs=2, default=[1, 1], help="first and last, as shares of the peak")
    parser.add_argument("--labels", help="the name of a relabelling")
    parser.add_argument("--mix", nargs="+", required=True, metavar="PACK=SHARE")
    return parser.parse_args()


def main() -> None:
    args = arguments()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    network = Network()
    average, optimisers, done = copy.deepcopy(network), optimisers_for(network), 0
    parts: dict[str, Network | torch.optim.Optimizer]
    parts = {"network": network, "average": average, "muon": optimisers[0], "adam": optimisers[1]}
    if args.resume:
        state = torch.load(args.resume)
        done = state["steps"]
        for name, part in parts.items():
            part.load_state_dict(state[name])
    shares = {pack: float(share) for pack, share in (entry.split("=") for entry in args.mix)}
    examples = Examples(args.packs, shares, args.labels, seed=done)
    total, began = 0.0, time.process_time()
    for step in range(1, args.steps + 1):
        share = args.rate[0] + (args.rate[1] - args.rate[0]) * step / args.steps
        # A batch goes through in pieces that fit the processor's cache.
        for _ in range(BATCH // PIECE):
            loss = loss_of(network, *map(torch.from_numpy, examples.batch(PIECE))) * PIECE / BATCH
            loss.backward()
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = PEAK_RATE * share * min(1, (done + step) / WARM_UP_STEPS)
            optimiser.step()
            optimiser.zero_grad()
        with torch.no_grad():
            for mean, current in zip(average.parameters(), network.parameters(), strict=True):
                mean.lerp_(current, max(0.005, 8 / (done + step + 8)))
        if step % 100 == 0 or step == args.steps:
            seconds, began = time.process_time() - began, time.process_time()
            print(f"step {done + step}  loss {total / (step % 100 or 100):.4f}  {seconds:.0f} CPU s", flush=True)
            total = 0.0
            partial = args.checkpoint.with_suffix(".partial")
            torch.save({name: part.state_dict() for name, part in parts.items()} | {"steps": done + step}, partial)
            partial.replace(args.checkpoint)


if __name__ == "__main__":
    main()
