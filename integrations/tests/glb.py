"""Reads a glb file, with no help from Mouthpiece or from any host."""

import json
import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# Under "7", the rotation of node 7 as x, y, z, w. Under "7/3", the weight of its shape 3, alone in a list.
# Under "7/position", its position.
Pose = dict[str, list[float]]
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}
NO_TURN = [0.0, 0.0, 0.0, 1.0]


def product(a: list[float], b: list[float]) -> list[float]:
    vector = a[3] * np.array(b[:3]) + b[3] * np.array(a[:3]) + np.cross(a[:3], b[:3])
    return [*vector, a[3] * b[3] - float(np.dot(a[:3], b[:3]))]


def turns_since(start: Pose, pose: Pose) -> Pose:
    """Each rotation becomes its change from the start. Weights stay."""
    turned = dict(pose)
    for key in pose:
        if key.isdigit():
            x, y, z, w = start[key]
            turned[key] = product(pose[key], [-x, -y, -z, w])
    return turned


class Glb:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        (json_bytes,) = struct.unpack_from("<I", data, 12)
        self.json = json.loads(data[20 : 20 + json_bytes])
        self.binary = data[28 + json_bytes :]
        self.nodes = self.json["nodes"]
        self.parents = {child: index for index, node in enumerate(self.nodes) for child in node.get("children", [])}

    def save(self, path: Path) -> Path:
        text = json.dumps(self.json).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
        return path

    def floats(self, index: int) -> NDArray[np.float32]:
        accessor = self.json["accessors"][index]
        start = self.json["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get("byteOffset", 0)
        return np.frombuffer(self.binary, "<f4", accessor["count"] * WIDTHS[accessor["type"]], start)

    def played(self, fps: float, frames: int) -> list[Pose]:
        """What its first animation moves."""
        animation = self.json["animations"][0]
        poses: list[Pose] = [{} for _ in range(frames)]
        for channel in animation["channels"]:
            sampler = animation["samplers"][channel["sampler"]]
            times_s = self.floats(sampler["input"])
            curves = self.floats(sampler["output"]).reshape(len(times_s), -1).T
            values = np.array([np.interp(np.arange(frames) / fps, times_s, curve) for curve in curves]).T
            node = channel["target"]["node"]
            for pose, row in zip(poses, values.tolist(), strict=True):
                if channel["target"]["path"] == "rotation":
                    pose[str(node)] = (row / np.linalg.norm(row)).tolist()
                elif channel["target"]["path"] == "translation":
                    pose[f"{node}/position"] = row
                elif channel["target"]["path"] == "weights":
                    pose.update({f"{node}/{shape}": [weight] for shape, weight in enumerate(row)})
        return poses

    def lineage(self, index: int) -> list[int]:
        """From the top down."""
        return [*self.lineage(self.parents[index]), index] if index in self.parents else [index]

    def rest(self, index: int) -> list[float]:
        return self.nodes[index].get("rotation", NO_TURN)

    def in_world(self, pose: Pose) -> Pose:
        world = dict(pose)
        for key in filter(str.isdigit, pose):
            world[key] = NO_TURN
            for index in self.lineage(int(key)):
                world[key] = product(world[key], pose.get(str(index), self.rest(index)))
        return world

    def description(self) -> Iterator[str]:
        """Rows for a host that reads no models. A shape has its key and whether it is empty; a bone has its key,
        parent, kind, rotation and position. Names come last."""
        joints = {joint for skin in self.json.get("skins", []) for joint in skin["joints"]}
        order = sorted(range(len(self.nodes)), key=self.lineage)
        for index in order:
            node = self.nodes[index]
            parent = order.index(self.parents[index]) if index in self.parents else -1
            kind = 0 if index in joints else 2 if "mesh" in node else 1
            numbers = " ".join(map(str, [*self.rest(index), *node.get("translation", [0, 0, 0])]))
            yield f"bone {index} {parent} {kind} {numbers} {node.get('name', 'node')}"
            mesh = self.json["meshes"][node["mesh"]] if "mesh" in node else {}
            if names := mesh.get("extras", {}).get("targetNames"):
                yield f"mesh {node.get('name', 'node')}"
                for shape, name in enumerate(names):
                    moves = [self.json["accessors"][each["targets"][shape]["POSITION"]] for each in mesh["primitives"]]
                    is_empty = not any(any(accessor["min"] + accessor["max"]) for accessor in moves)
                    yield f"shape {index}/{shape} {int(is_empty)} {name}"
