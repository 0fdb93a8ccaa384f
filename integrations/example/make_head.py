"""Writes head.glb, the toy head of the examples: six shapes, and nodes that turn for the head and the eyes."""

import json
import math
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

Point = tuple[float, float, float]
Change = Callable[[float, float, float], Point]

RINGS = 12
SECTORS = 20
COLOURS = {"skin": (0.85, 0.5, 0.25), "white": (0.95, 0.95, 0.95), "dark": (0.02, 0.02, 0.03), "red": (0.15, 0, 0.01)}
MOUTH: dict[str, Change] = {
    "jawOpen": lambda x, y, z: (0.9 * x, 7 * y - 0.03, z - 0.002),
    "mouthClose": lambda x, y, z: (1.1 * x, -5 * y + 0.03, z + 0.002),
    "mouthPucker": lambda x, y, z: (0.4 * x, 1.5 * y, z + 0.004),
    "mouthSmile": lambda x, y, z: (1.2 * x, y + 12 * x * x, z),
}
LIDS: dict[str, Change] = {"eyeBlink": lambda x, y, z: (x, 8 * y - 0.019, z)}


class Model:
    def __init__(self) -> None:
        materials = [{"baseColorFactor": [*colour, 1], "metallicFactor": 0} for colour in COLOURS.values()]
        self.binary = b""
        self.json: dict[str, Any] = {"asset": {"version": "2.0"}, "scene": 0}
        self.json |= {"accessors": [], "bufferViews": [], "meshes": [], "nodes": []}
        self.json["materials"] = [{"pbrMetallicRoughness": material} for material in materials]

    def add_accessor(self, data: bytes, **keys: object) -> int:
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
        self.binary += data
        self.json["bufferViews"].append(view)
        self.json["accessors"].append({"bufferView": len(self.json["accessors"]), **keys})
        return len(self.json["accessors"]) - 1

    def add_points(self, points: list[Point]) -> int:
        data = b"".join(struct.pack("<3f", *point) for point in points)
        axes = list(zip(*struct.iter_unpack("<3f", data), strict=True))
        bounds = {"min": [min(axis) for axis in axes], "max": [max(axis) for axis in axes]}
        return self.add_accessor(data, componentType=5126, type="VEC3", count=len(points), **bounds)

    def add_node(self, name: str, position: Point, **keys: object) -> int:
        self.json["nodes"].append({"name": name, "translation": position, **keys})
        return len(self.json["nodes"]) - 1

    def add_ball(self, name: str, position: Point, radii: Point, colour: str, shapes: dict[str, Change]) -> int:
        normals = [direction(ring, sector) for ring in range(RINGS + 1) for sector in range(SECTORS)]
        points = [(x * radii[0], y * radii[1], z * radii[2]) for x, y, z in normals]
        corners = [corner for ring in range(RINGS) for sector in range(SECTORS) for corner in quad(ring, sector)]
        indices = struct.pack(f"<{len(corners)}H", *corners)
        primitive: dict[str, Any] = {
            "attributes": {"POSITION": self.add_points(points), "NORMAL": self.add_points(normals)},
            "indices": self.add_accessor(indices, componentType=5123, type="SCALAR", count=len(corners)),
            "material": list(COLOURS).index(colour),
        }
        mesh: dict[str, Any] = {"name": name, "primitives": [primitive]}
        if shapes:
            moves = [[difference(change(*point), point) for point in points] for change in shapes.values()]
            primitive["targets"] = [{"POSITION": self.add_points(each)} for each in moves]
            mesh["extras"] = {"targetNames": list(shapes)}
        self.json["meshes"].append(mesh)
        return self.add_node(name, position, mesh=len(self.json["meshes"]) - 1)

    def to_glb(self, root: int) -> bytes:
        whole = self.json | {"scenes": [{"nodes": [root]}], "buffers": [{"byteLength": len(self.binary)}]}
        text = json.dumps(whole, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def direction(ring: int, sector: int) -> Point:
    down = math.pi * ring / RINGS
    around = math.tau * sector / SECTORS
    return (math.sin(down) * math.sin(around), math.cos(down), math.sin(down) * math.cos(around))


def quad(ring: int, sector: int) -> list[int]:
    first = ring * SECTORS + sector
    second = ring * SECTORS + (sector + 1) % SECTORS
    return [first, first + SECTORS, second, second, first + SECTORS, second + SECTORS]


def difference(a: Point, b: Point) -> Point:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def main() -> None:
    model = Model()
    parts = [
        model.add_ball("Skull", (0, 0.09, 0), (0.11, 0.14, 0.07), "skin", {}),
        model.add_ball("Mouth", (0, 0.065, 0.066), (0.042, 0.004, 0.008), "red", MOUTH),
    ]
    for side, x in [("Left", 0.04), ("Right", -0.04)]:
        white = model.add_ball(f"White{side}", (0, 0, 0), (0.02, 0.02, 0.02), "white", {})
        pupil = model.add_ball(f"Pupil{side}", (0, 0, 0.018), (0.009, 0.009, 0.003), "dark", {})
        parts.append(model.add_node(f"{side}Eye", (x, 0.13, 0.056), children=[white, pupil]))
        lid = {f"{name}{side}": change for name, change in LIDS.items()}
        parts.append(model.add_ball(f"Lid{side}", (x, 0.149, 0.058), (0.024, 0.003, 0.024), "skin", lid))
    head = model.add_node("Head", (0, 0, 0), children=parts)
    Path(__file__).with_name("head.glb").write_bytes(model.to_glb(head))


if __name__ == "__main__":
    main()
