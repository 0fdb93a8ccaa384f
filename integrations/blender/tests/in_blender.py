"""Installs the extension from its zip, and runs one job in Blender.

Usage: in_blender.py ZIP PROGRAM JOB ARGUMENT...
"""

import csv
import importlib
import json
import os
import runpy
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import bpy

MODULE = "bl_ext.user_default.mouthpiece"
WINDOW_PATIENCE_S = 180
ZIP, PROGRAM, JOB, *ARGUMENTS = sys.argv[1:]


def install() -> None:
    bpy.ops.extensions.package_install_files(filepath=ZIP, repo="user_default", enable_on_install=True)
    bpy.context.preferences.addons[MODULE].preferences.program = PROGRAM


def import_alone(path: Path | str, fps: int) -> None:
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.armatures, *bpy.data.actions])
    bpy.context.scene.render.fps = fps
    bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)


def choose(name: str) -> bpy.types.PropertyGroup:
    bpy.context.view_layer.objects.active = bpy.data.objects[name]
    return bpy.context.object.mouthpiece


def node_names(path: Path | str) -> list[tuple[str, str | None]]:
    """Each node's name in Blender, and its mesh's."""
    data = Path(path).read_bytes()
    model = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    names = []
    for index, node in enumerate(model["nodes"]):
        mesh_name = model["meshes"][node["mesh"]].get("name", f"Mesh_{node['mesh']}") if "mesh" in node else None
        names.append((node.get("name") or mesh_name or f"Node_{index}", mesh_name))
    return names


def pose(names: list[tuple[str, str | None]], frame: int) -> dict[str, Any]:
    """As tests/glb.py has it, but in the world."""
    bpy.context.scene.frame_set(frame)
    values: dict[str, Any] = {"frame": frame}
    armatures = [each for each in bpy.data.objects if each.type == "ARMATURE"]
    for index, (name, mesh_name) in enumerate(names):
        each = bpy.data.objects.get(name)
        bones = [rig.matrix_world @ rig.pose.bones[name].matrix for rig in armatures if name in rig.pose.bones]
        if bones or each:
            turn = (bones[0] if bones else each.matrix_world).to_quaternion()
            values[str(index)] = [turn.x, turn.z, -turn.y, turn.w]
        if each:
            x, y, z = each.matrix_world.translation
            values[f"{index}/position"] = [x, z, -y]
        # A skinned mesh that is animated is moved to an object of its own.
        mesh = each.data if each and each.type == "MESH" else bpy.data.meshes.get(mesh_name or "")
        if mesh and mesh.shape_keys:
            blocks = mesh.shape_keys.key_blocks[1:]
            values.update({f"{index}/{shape}": [block.value] for shape, block in enumerate(blocks)})
    return values


def curve(mesh: str, shape: str, frames: range) -> list[float]:
    values = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        values.append(bpy.data.objects[mesh].data.shape_keys.key_blocks[shape].value)
    return values


def exported_blinks(source: Path | str, *options: str) -> list[float]:
    """The CSV has channels, and goes through neither a model nor a binding."""
    table = subprocess.check_output([PROGRAM, "export", source, *options], text=True)
    return [float(row["eyeBlinkLeft"]) for row in csv.DictReader(table.splitlines())]


def largest_gap(ones: list[float], others: list[float]) -> float:
    return max(abs(one - other) for one, other in zip(ones, others, strict=True))


def refusal() -> str:
    try:
        bpy.ops.mouthpiece.animate()
    except RuntimeError as error:
        return str(error)
    return ""


def play(folder: str, fps: str, frames: str, output: str) -> None:
    head = Path(folder) / "head.glb"
    import_alone(head, int(fps))
    line = choose(next(each.name for each in bpy.data.objects if each.type == "MESH" and each.data.shape_keys))
    line.project = f"{folder}/line.mouthpiece"
    line.start_frame = 0
    shutil.copy(f"{head}.bindings.json", importlib.import_module(f"{MODULE}.head").Head(bpy.context.object).bindings)
    names = node_names(head)
    at_rest = pose(names, 0)
    before = os.times()
    bpy.ops.mouthpiece.animate()
    after = os.times()
    if output == "times":
        print(json.dumps({"blender_s": after.user - before.user, "program_s": after[2] - before[2]}))
        return
    for each in [at_rest, *(pose(names, frame) for frame in range(int(frames)))]:
        print(json.dumps(each))


def play_exports(fps: str, frames: str, *paths: str) -> None:
    for path in paths:
        import_alone(path, int(fps))
        names = node_names(path)
        print(json.dumps({"poses": [pose(names, frame) for frame in range(int(frames))]}))


def example(script: str) -> None:
    runpy.run_path(script)
    assert max(curve("Mouth", "jawOpen", range(1, 48))) > 0.25
    assert max(curve("Mouth", "mouthSmile", range(1, 48))) > 0.1
    assert len(bpy.context.scene.sequence_editor.strips) == 1


def animate(head: str, mesh: str, sound: str) -> None:
    import_alone(head, 25)
    line = choose(mesh)
    assert "Choose a sound" in refusal()
    line.sound = "/no such/voice.wav"
    assert "voice.wav" in refusal()
    line.sound = sound
    line.start_frame = 101
    line.preset = "cartoon"
    assert not refusal()
    assert len(bpy.data.actions) == 1

    expected = exported_blinks(sound, "--preset=cartoon", "--fps=25")
    found = curve(mesh, "eyeBlinkLeft", range(101, 101 + len(expected)))
    assert max(expected) > 0.5 and largest_gap(expected, found) < 0.001

    assert not refusal()
    assert len(bpy.data.actions) == 1, "a second press replaces the action"
    bpy.data.actions[0].layers[0].strips[0].channelbags[0].fcurves[0].keyframe_points[0].co.y += 0.5
    assert not refusal()
    assert sorted(action.name.endswith("(edited)") for action in bpy.data.actions) == [False, True]


def xdotool(*words: str) -> str:
    return subprocess.check_output(["xdotool", *words], text=True, timeout=WINDOW_PATIENCE_S).strip()


def edit_in_the_studio(project: Path, picture: str) -> None:
    """Has the window that shows the project generate other acting, and save. Then ends it."""
    window = xdotool("search", "--sync", "--onlyvisible", "--name", project.stem)
    deadline = time.monotonic() + WINDOW_PATIENCE_S
    try:
        xdotool("windowfocus", "--sync", window)
        while json.loads(project.read_text())["lines"][0].get("acting") is None:
            assert time.monotonic() < deadline, "the studio did not save the edit"
            xdotool("key", "ctrl+t", "sleep", "1", "key", "ctrl+s", "sleep", "2")
    finally:
        subprocess.run(["import", "-window", "root", picture], check=True)
        os.kill(int(xdotool("getwindowpid", window)), signal.SIGTERM)


def round_trip(head: str, demo_sound: str, folder: str, picture: str) -> None:
    import_alone(head, 24)
    line = choose("Mouth")
    line.sound = shutil.copy(demo_sound, folder)
    line.transcript = "Hi, I'm Mouthpiece."
    bpy.ops.wm.save_as_mainfile(filepath=f"{folder}/Szene ü.blend")
    bpy.ops.mouthpiece.open_in_studio()
    project = Path(bpy.path.abspath(line.project))
    frames = range(1, 200)
    assert 0.25 < max(curve("Mouth", "jawOpen", frames)) < 0.9
    first_blinks = curve("LidLeft", "eyeBlinkLeft", frames)

    edit_in_the_studio(project, picture)
    # Blender runs no timers without a window.
    follow_projects = importlib.import_module(f"{MODULE}.operators").follow_projects
    assert bpy.app.timers.is_registered(follow_projects)
    follow_projects()
    blinks = curve("LidLeft", "eyeBlinkLeft", frames)
    assert largest_gap(blinks, first_blinks) > 0.5
    assert largest_gap(blinks, exported_blinks(project, "--fps=24")[: len(frames)]) < 0.001

    subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", demo_sound, "-af", "adelay=1000", line.sound], check=True)
    follow_projects()
    jaw = curve("Mouth", "jawOpen", frames)
    assert max(jaw[:20]) < 0.1 < max(jaw), f"the action follows a retake: {line.problem}"

    project.write_text("{")
    follow_projects()
    assert project.name in line.problem
    assert curve("Mouth", "jawOpen", frames) == jaw


if __name__ == "__main__":
    install()
    globals()[JOB](*ARGUMENTS)
