"""What the user sets. Blender declares a property as an annotation, which is no type to mypy."""

# mypy: disable-error-code="valid-type"

import bpy
from bpy.props import IntProperty, StringProperty

PRESETS = ("natural", "subtle", "cartoon", "mumble", "reference")
EMOTIONS = ("happy", "laughing", "sad", "angry", "surprised", "afraid", "disgusted", "thinking")
# Blender 4.5 marks a path that starts with // as wrong unless the property has this option, which 4.4 lacks.
PATH_OPTIONS = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    program: StringProperty(
        name="Program",
        description="The mouthpiece program. Leave it empty if that is on your path",
        subtype="FILE_PATH",
    )

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "program")


def leave_project(line: "Line", _context: bpy.types.Context) -> None:
    """Another sound is another line. The project of the old one stays on disk."""
    line.project = ""
    line.line_id = ""


class Line(bpy.types.PropertyGroup):
    sound: StringProperty(
        name="Sound",
        description="The recording of the voice",
        subtype="FILE_PATH",
        options=PATH_OPTIONS,
        update=leave_project,
    )
    transcript: StringProperty(
        name="Words", description="What is said, for more exact lips. If empty, the .txt beside the sound is read"
    )
    preset: StringProperty(
        name="Preset",
        description="A preset's name, or the path of one that you saved in Mouthpiece",
        default="natural",
        search=lambda _line, _context, _text: PRESETS,
    )
    emotion: StringProperty(
        name="Emotion", description="An expression for the whole line", search=lambda _line, _context, _text: EMOTIONS
    )
    start_frame: IntProperty(name="Start Frame", description="The frame on which the sound starts", default=1)
    project: StringProperty(
        name="Project",
        description="A Mouthpiece project to take the line from. The action follows it whenever it is saved",
        subtype="FILE_PATH",
        options=PATH_OPTIONS,
    )
    line_id: StringProperty(name="Line", description="The line's id, name or number, if the project has several")
    project_stamp: StringProperty(description="When the project, the bindings and the sound were saved, as last played")
    problem: StringProperty(description="Why the action could not follow the project")
