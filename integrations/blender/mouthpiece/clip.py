"""The first animation of a GLB file that Mouthpiece wrote. All its accessors are plain floats."""

import json
import struct
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}


@dataclass
class ShapeCurve:
    mesh: str
    shape: str
    rest: float
    times_s: Floats
    weights: Floats


@dataclass
class TurnCurve:
    """Rotations are x, y, z, w, relative to the node's parent."""

    node: str
    is_bone: bool
    rest: list[float]
    times_s: Floats
    rotations: Floats


@dataclass
class ShiftCurve:
    """How far a topmost node is from its place at rest. A model with no head bone moves so, to turn about its neck."""

    node: str
    times_s: Floats
    shifts: Floats


@dataclass
class Clip:
    shapes: list[ShapeCurve] = field(default_factory=list)
    turns: list[TurnCurve] = field(default_factory=list)
    shifts: list[ShiftCurve] = field(default_factory=list)


def read(path: Path) -> Clip:
    data = path.read_bytes()
    (json_bytes,) = struct.unpack_from("<I", data, 12)
    model = json.loads(data[20 : 20 + json_bytes])
    binary_start = 28 + json_bytes

    def floats(index: int) -> Floats:
        accessor = model["accessors"][index]
        start = binary_start + model["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
        return np.frombuffer(data, "<f4", accessor["count"] * WIDTHS[accessor["type"]], start)

    joints = {joint for skin in model.get("skins", []) for joint in skin["joints"]}
    animation = model["animations"][0]
    clip = Clip()
    for channel in animation["channels"]:
        index = channel["target"]["node"]
        node = model["nodes"][index]
        sampler = animation["samplers"][channel["sampler"]]
        times_s = floats(sampler["input"])
        rows = floats(sampler["output"]).reshape(len(times_s), -1)
        if channel["target"]["path"] == "rotation":
            rest = node.get("rotation", [0, 0, 0, 1])
            clip.turns.append(TurnCurve(node["name"], index in joints, rest, times_s, rows))
            continue
        if channel["target"]["path"] == "translation":
            at_rest = np.array(node.get("translation", [0, 0, 0]), np.float32)
            clip.shifts.append(ShiftCurve(node["name"], times_s, rows - at_rest))
            continue
        mesh = model["meshes"][node["mesh"]]
        names = mesh["extras"]["targetNames"]
        for name, rest, weights in zip(names, mesh.get("weights", [0] * len(names)), rows.T, strict=True):
            clip.shapes.append(ShapeCurve(node["name"], name, rest, times_s, weights))
    return clip
