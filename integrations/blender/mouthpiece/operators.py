"""The two buttons, and the timer that follows a project as it is saved."""

import csv
import tempfile
from pathlib import Path

import bpy

from . import action, clip, program
from .head import Head, file_name
from .program import Problem
from .settings import Line

FOLLOW_INTERVAL_S = 1.0
# How far a thinned key may stray from its frame.
TOLERANCE = "0.0005"


class HeadOperator:
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls: type[bpy.types.Operator], context: bpy.types.Context) -> bool:
        mesh = context.object
        if mesh is None or mesh.type != "MESH":
            cls.poll_message_set("Select the mesh of a head")
        elif not (mesh.mouthpiece.sound or mesh.mouthpiece.project):
            cls.poll_message_set("Choose a sound")
        else:
            return True
        return False

    def execute(self: bpy.types.Operator, context: bpy.types.Context) -> set[str]:
        try:
            for note in self.act_on(context.object):
                self.report({"WARNING"}, note)
        except (Problem, OSError) as problem:
            self.report({"ERROR"}, str(problem))
            return {"CANCELLED"}
        return {"FINISHED"}


class Animate(HeadOperator, bpy.types.Operator):
    """Make an action in which this head speaks the sound"""

    bl_idname = "mouthpiece.animate"
    bl_label = "Animate"

    def act_on(self, mesh: bpy.types.Object) -> list[str]:
        Head(mesh).write_model()
        notes = animate(mesh)
        add_sound(mesh.mouthpiece)
        return notes


class OpenInStudio(HeadOperator, bpy.types.Operator):
    """Edit this line on this head in Mouthpiece. The action follows whenever you save there"""

    bl_idname = "mouthpiece.open_in_studio"
    bl_label = "Open in Mouthpiece"

    def act_on(self, mesh: bpy.types.Object) -> list[str]:
        if not bpy.data.is_saved:
            raise Problem("Save the blend file first. The project is kept beside it.")
        line = mesh.mouthpiece
        head = Head(mesh)
        head.write_model()
        if not line.project:
            project = head.folder / f"{file_name(action_name(mesh))}.mouthpiece"
            if not project.exists():
                make_project(project, line, head)
            line.project = bpy.path.relpath(str(project))
        notes = animate(mesh)
        add_sound(line)
        program.open_studio(absolute(line.project))
        return notes


def absolute(path: str) -> Path:
    return Path(bpy.path.abspath(path)).resolve()


def action_name(mesh: bpy.types.Object) -> str:
    line = mesh.mouthpiece
    return f"{Head(mesh).root.name} {line.line_id or absolute(line.sound or line.project).stem}"


def make_project(project: Path, line: Line, head: Head) -> None:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / "script.csv"
        sound = absolute(line.sound)
        with script.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(
                [
                    ["id", "character", "text", "emotion", "audio"],
                    [project.stem, head.root.name, line.transcript, line.emotion, sound],
                ]
            )
        program.run("import", script, "-o", project, "--face", head.model, "--preset", bpy.path.abspath(line.preset))


def source_arguments(line: Line, folder: Path) -> list[str | Path]:
    if line.project:
        return [absolute(line.project), f"--line={line.line_id or 1}"]
    arguments: list[str | Path] = [absolute(line.sound), f"--preset={bpy.path.abspath(line.preset)}"]
    if line.emotion:
        arguments.append(f"--emotion={line.emotion}")
    if line.transcript:
        words = folder / "words.txt"
        words.write_text(line.transcript, encoding="utf-8")
        arguments += ["--text", words]
    return arguments


def animate(mesh: bpy.types.Object) -> list[str]:
    line = mesh.mouthpiece
    head = Head(mesh)
    render = bpy.context.scene.render
    fps = render.fps / render.fps_base
    line.project_stamp = stamp(mesh)
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "line.glb"
        options = [f"--face={head.model}", f"--fps={fps}", f"--tolerance={TOLERANCE}", f"--output={output}"]
        notes = program.run("export", *source_arguments(line, Path(folder)), *options)
        notes += action.write(action_name(mesh), clip.read(output), head, line.start_frame, fps)
    line.problem = ""
    return notes


def add_sound(line: Line) -> None:
    """So that the line is heard when the timeline plays."""
    if not line.sound:
        return
    strips = bpy.context.scene.sequence_editor_create().strips
    name = f"Mouthpiece {absolute(line.sound).name}"
    if name in strips:
        strips[name].frame_start = line.start_frame
    else:
        channel = max((strip.channel for strip in strips), default=0) + 1
        strips.new_sound(name, line.sound, channel, line.start_frame)


def stamp(mesh: bpy.types.Object) -> str:
    line = mesh.mouthpiece
    files = [absolute(line.project), Head(mesh).bindings, absolute(line.sound)]
    return " ".join(str(file.stat().st_mtime_ns) for file in files if file.is_file())


def follow_projects() -> float:
    for mesh in bpy.context.scene.objects:
        line = mesh.mouthpiece
        if line.project and Head(mesh).model.exists() and line.project_stamp != stamp(mesh):
            try:
                line.problem = " ".join(animate(mesh))
            except (Problem, OSError) as problem:
                line.problem = str(problem)
    return FOLLOW_INTERVAL_S
