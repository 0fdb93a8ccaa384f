"""The command-line arguments that the training stages share."""

from argparse import ArgumentParser
from pathlib import Path


def named_number(entry: str) -> tuple[str, float]:
    name, number = entry.split("=")
    return name, float(number)


def for_training(description: str | None, has_original: bool = False, has_mix: bool = True) -> ArgumentParser:
    """A stage with an original makes another network out of the recogniser, and needs the labels that it gave."""
    parser = ArgumentParser(description=description)
    parser.add_argument("packs", type=Path)
    if has_original:
        parser.add_argument("original", type=Path, help="the recogniser's checkpoint")
    parser.add_argument("checkpoint", type=Path, help="the checkpoint to write")
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--labels", required=has_original, help="a relabelling, in place of the first alignments")
    if has_mix:
        parser.add_argument("--mix", nargs="+", type=named_number, required=True, metavar="PACK=SHARE")
    return parser
