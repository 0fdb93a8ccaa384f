"""Read a Unity clip with unityparser, play it as Unity does, and compare it with a curve CSV."""

import csv
import json
import sys
import zlib
from itertools import pairwise

from unityparser import UnityDocument


def value_at(curve: dict, time: float) -> float:
    keys = [{name: float(value) for name, value in key.items()} for key in curve["curve"]["m_Curve"]]
    for left, right in pairwise(keys):
        if time <= right["time"]:
            span = right["time"] - left["time"]
            t = (time - left["time"]) / span
            ease = t * t * (3 - 2 * t)
            slopes = left["outSlope"] * t * (1 - t) ** 2 - right["inSlope"] * t * t * (1 - t)
            return left["value"] + (right["value"] - left["value"]) * ease + slopes * span
    return keys[-1]["value"]


def main(clip_path: str, csv_path: str) -> None:
    clip = UnityDocument.load_yaml(clip_path).entry
    curves = {curve["attribute"].removeprefix("blendShape."): curve for curve in clip.m_FloatCurves}
    with open(csv_path, encoding="utf-8", newline="") as file:
        rows = [{name.lstrip("'"): float(cell) for name, cell in row.items()} for row in csv.DictReader(file)]
    errors = [
        abs(value - (value_at(curves[name], row["time"]) / 100 if name in curves else 0))
        for row in rows
        for name, value in row.items()
        # Angles need bones, and this clip is for no face.
        if name != "time" and not name.endswith(("Yaw", "Pitch", "Roll"))
    ]
    bindings = [(int(b["path"]), int(b["attribute"])) for b in clip.m_ClipBindingConstant["genericBindings"]]
    checksums = [(zlib.crc32(c["path"].encode()), zlib.crc32(name.encode())) for name, c in curves.items()]
    found = {
        "name": clip.m_Name,
        "paths": sorted({curve["path"] for curve in curves.values()}),
        "bindings_match": bindings == checksums,
        "error": max(errors),
    }
    print(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
