"""Makes the toy head speak, as the panel's Animate button would. Run it with `blender --python example.py`."""

from pathlib import Path

import bpy

HERE = Path(__file__).resolve().parent

bpy.ops.import_scene.gltf(filepath=str(HERE / "head.glb"))
mouth = bpy.data.objects["Mouth"]
bpy.context.view_layer.objects.active = mouth
mouth.mouthpiece.sound = str(HERE / "line.ogg")
mouth.mouthpiece.emotion = "happy"
bpy.ops.mouthpiece.animate()
