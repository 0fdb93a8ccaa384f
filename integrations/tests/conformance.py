"""One directed line on a real head, and each host's way to play it.

A host's program takes the line's folder, the frame rate, the number of frames, and `poses` or `times`. For `poses` it
prints a JSON object for each frame, laid out as `glb.Pose`. For `times` it prints one, with `load_ms` and `frame_us`.
"""

import json
import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import installed
from glb import Glb, Pose
from running import INTEGRATIONS, LINE, ROOT, SHARED, STUDIO, Word, new_folder, rows, run

FACES = SHARED / "samples/faces"
HEAD = FACES / "rpm_brunette-t.glb"
FPS = 30
LINE_S = 9
FRAMES = FPS * LINE_S
TOLERANCE = 0.001
BINDINGS = {"version": 2, "channels": {"cheekPuff": {"mouthFunnel": 0.5}}, "eye_degrees": 20}


def preset() -> dict[str, Any]:
    tuned = json.loads((ROOT / "presets/natural.json").read_text())
    tuned["envelope"]["intensity"] = 1.2
    tuned["expressions"] = {"smug": {"mouthSmileLeft": 0.7, "browOuterUpRight": 0.8}}
    return tuned


def directed_line(repeats: int) -> dict[str, Any]:
    """As a project stores it, with one of everything that a director can add."""
    heard = json.loads(LINE.read_text())
    starts_s = range(0, LINE_S * repeats, LINE_S)
    starts = [start_s * heard["sample_rate"] for start_s in starts_s]
    take = {"name": "take", "channels": ["cheekPuff", "headRoll"], "rows": [[0, [0, 0]], [2, [0.8, 9]], [5, [0, -4]]]}
    return {
        "id": "line",
        "name": "line",
        "audio": None,
        "offset_ms": 30,
        "rate": 1.0001,
        "sample_rate": heard["sample_rate"],
        "end_sample": None,
        "events": [
            {"sample": start + sample, "viseme": viseme, "weight": weight, "label": label}
            for start in starts
            for sample, viseme, weight, label in heard["events"]
        ],
        "accents": [
            accent | {"sample": start + accent["sample"]} for start in starts for accent in heard["prosody"]["accents"]
        ],
        "emotion": {"strength": 0.5, "source": {"expression": "sad"}},
        "custom": {"strength": 0.9, "placement": {"slip_s": 0.3}, "source": {"curves": take}},
        "cues": {
            "emotions": [
                {"start_s": s + 2, "end_s": s + 4, "strength": 1, "fade_in_s": 0.4, "fade_out_s": 0.3}
                | {"expression": "smug"}
                for s in starts_s
            ]
        },
        "acting": {
            "seed": 5,
            "style": "lively",
            "items": [{"start_s": 1, "end_s": 2, "action": {"glance": {"left_deg": 20, "up_deg": 5}}}],
        },
        "keys": [
            {"channel": "jawOpen", "mode": "scale", "falloff_s": 0.2}
            | {"keys": [{"time_s": s + 4.5, "value": 1.6}, {"time_s": s + 5.5, "value": 0.5}]}
            for s in starts_s
        ],
    }


def without_head_bone(head: Path, rotation: list[float]) -> Path:
    """It is also turned, moved and made larger, so that a host that misplaces the neck is far out."""
    model = Glb(head)
    for node in model.nodes:
        if node["name"] == "Head":
            node["name"] = "Toy"
    (top,) = model.json["scenes"][0]["nodes"]
    model.nodes[top] |= {"rotation": rotation, "translation": [1, 2, 3], "scale": [30, 30, 30]}
    return model.save(new_folder("boneless") / head.name)


@cache
def line_folder(head: Path = HEAD, repeats: int = 1) -> Path:
    folder = new_folder("line")
    character = {"id": 1, "name": "Ann", "preset_origin": "preset.json", "preset": preset()}
    project = {"mouthpiece_project": 3, "characters": [character], "lines": [directed_line(repeats)]}
    shutil.copy(head, folder / "head.glb")
    (folder / "head.glb.bindings.json").write_text(json.dumps(BINDINGS if head == HEAD else {"version": 2}))
    (folder / "preset.json").write_text(json.dumps(preset()))
    (folder / "line.mouthpiece").write_text(json.dumps(project))
    (folder / "face.txt").write_text("\n".join(Glb(head).description()))
    run(STUDIO, "export", "line.mouthpiece", "-o", "line.mpline", folder=folder)
    return folder


@cache
def studio_export(head: Path = HEAD) -> Glb:
    """The studio bakes this from the project, so it owes nothing to the line file."""
    folder = line_folder(head)
    options: list[Word] = ["--face", "head.glb", "--fps", FPS, "--tolerance", 0]
    run(STUDIO, "export", "line.mouthpiece", *options, "-o", "studio.glb", folder=folder)
    return Glb(folder / "studio.glb")


def largest_difference(expected: list[Pose], played: list[Pose]) -> tuple[float, str]:
    """And where it is. A shape that a host leaves alone is at 0."""
    differences = []
    for frame, (wanted, pose) in enumerate(zip(expected, played, strict=True)):
        for key, values in wanted.items():
            found = pose[key] if key.isdigit() else pose.get(key, [0.0])
            # A quaternion and its negative are the same rotation.
            signs = [1, -1] if key.isdigit() else [1]
            size = min(max(abs(a - sign * b) for a, b in zip(values, found, strict=True)) for sign in signs)
            differences.append((size, f"{key} in frame {frame} is {found}, and should be {values}"))
    return max(differences)


def csharp(runtime: str) -> Callable[..., str]:
    main = INTEGRATIONS / "unity/tests/Play.cs"
    return lambda *arguments: run(*installed.csharp_program(runtime, main), *arguments)


PLAYERS: dict[str, Callable[..., str]] = {
    "C": lambda *arguments: run(installed.c_program(INTEGRATIONS / "c/tests/play.c"), *arguments),
    ".NET": csharp("dotnet"),
    "Mono": csharp("mono"),
    "Godot": lambda *arguments: installed.godot("play", *arguments),
    "Chromium": lambda folder, *arguments: installed.browser("play", installed.served(folder), *arguments),
}


def played(host: str, head: Path = HEAD) -> list[Pose]:
    return rows(PLAYERS[host](line_folder(head), FPS, FRAMES, "poses"))
