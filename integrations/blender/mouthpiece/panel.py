"""The Mouthpiece tab of the 3D view's sidebar."""

import textwrap

import bpy

from .operators import Animate, OpenInStudio


class Panel(bpy.types.Panel):
    bl_idname = "VIEW3D_PT_mouthpiece"
    bl_label = "Mouthpiece"
    bl_category = "Mouthpiece"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        if context.object is None or context.object.type != "MESH":
            layout.label(text="Select the mesh of a head.")
            return
        line = context.object.mouthpiece
        layout.use_property_split = True
        layout.use_property_decorate = False
        layout.prop(line, "sound")
        # A project holds its own words, preset and emotion.
        for name in ("line_id",) if line.project else ("transcript", "preset", "emotion"):
            layout.prop(line, name)
        layout.prop(line, "start_frame")
        layout.prop(line, "project")
        layout.operator(Animate.bl_idname, icon="ACTION")
        layout.operator(OpenInStudio.bl_idname, icon="WINDOW")
        for row in textwrap.wrap(line.problem, 40):
            layout.label(text=row)
