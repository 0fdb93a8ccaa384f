"""Lip sync in Blender. The `mouthpiece` program makes the animation, and this turns it into an action."""

import bpy

from . import operators, panel, settings

CLASSES = (settings.Preferences, settings.Line, operators.Animate, operators.OpenInStudio, panel.Panel)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Object.mouthpiece = bpy.props.PointerProperty(type=settings.Line)
    bpy.app.timers.register(operators.follow_projects, persistent=True)


def unregister() -> None:
    if bpy.app.timers.is_registered(operators.follow_projects):
        bpy.app.timers.unregister(operators.follow_projects)
    del bpy.types.Object.mouthpiece
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
