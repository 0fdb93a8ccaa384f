"""Decodes the corpora into packs."""

import argparse
import csv
import gzip
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from . import store
from .phones import INDEX, SILENCE
from .store import Clip

LABELLED = {"librispeech": "librispeech-*", "voice": "commonvoice-*", "learners": "speechocean*", "arctic": "cmu-*"}
# Sampling+ is not a free licence. Fold 5 is the noise of the noisy evaluation set.
UNUSABLE_NOISE = ("1-40730-", "2-96460-", "5-")
# Those of Common Voice whose spelling eSpeak NG reads well.
LANGUAGES = "ar ca cs cy de el en eo es et eu fa fi fr hi hu ia id it ka ky lt lv mt nl pl pt ro ru sl sv-SE ta tr tt"


def labelled(corpora: Path, tables: list[Path]) -> Iterator[Clip]:
    for table in tables:
        with gzip.open(table, "rt", encoding="utf-8") as rows:
            for row in csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE):
                samples = store.read_audio(corpora / row["audio"])
                labels = np.zeros(len(samples) // store.FRAME, np.int8)
                for start_ms, phone in (entry.split(":") for entry in row["phones"].split()):
                    labels[round(int(start_ms) / 10) :] = INDEX.get(phone, SILENCE)
                yield Clip(row["audio"], row["speaker"], row["text"], labels, samples)


def other_languages(folder: Path) -> Iterator[Clip]:
    for language in LANGUAGES.split():
        with (folder / language / "validated.tsv").open(encoding="utf-8") as table:
            rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
        for row in sorted(rows, key=lambda row: row["client_id"]):
            samples = store.read_audio(folder / language / "clips" / row["path"])
            yield Clip(f"{language[:2]}/{row['path']}", row["client_id"], row["sentence"], samples=samples)


def plain(paths: list[Path]) -> Iterator[Clip]:
    return (Clip(path.name, samples=store.read_audio(path)) for path in sorted(paths))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("packs", type=Path)
    args = parser.parse_args()
    noises = [path for path in args.corpora.glob("esc10/*/*.ogg") if not path.name.startswith(UNUSABLE_NOISE)]
    store.save(args.packs, "noise", plain(noises))
    store.save(args.packs, "music", plain(list(args.corpora.glob("music/*.ogg"))))
    store.save(args.packs, "languages", other_languages(args.corpora / "commonvoice-languages"))
    for pack, pattern in LABELLED.items():
        store.save(args.packs, pack, labelled(args.corpora, sorted(args.labels.glob(pattern))))


if __name__ == "__main__":
    main()
