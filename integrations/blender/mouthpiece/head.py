"""A character in the scene, and the model file through which Mouthpiece sees it."""

from pathlib import Path

import bpy


class Head:
    def __init__(self, mesh: bpy.types.Object) -> None:
        self.armature = mesh.find_armature()
        self.root = self.armature or mesh
        while self.armature is None and self.root.parent is not None:
            self.root = self.root.parent
        family = {mesh, self.root, *self.root.children_recursive}
        if self.armature is not None:
            family.update(each for each in bpy.context.scene.objects if each.find_armature() == self.armature)
        self.objects = [each for each in family if each.type in {"MESH", "ARMATURE", "EMPTY"}]

    @property
    def folder(self) -> Path:
        """Beside the blend file, where the bindings and the projects last."""
        blend = Path(bpy.data.filepath)
        return blend.with_name(f"{blend.stem}-mouthpiece") if bpy.data.is_saved else Path(bpy.app.tempdir)

    @property
    def model(self) -> Path:
        return self.folder / f"{file_name(self.root.name)}.glb"

    @property
    def bindings(self) -> Path:
        return self.model.with_name(f"{self.model.name}.bindings.json")

    def write_model(self) -> None:
        self.folder.mkdir(exist_ok=True)
        collection = bpy.data.collections.new("Mouthpiece")
        bpy.context.scene.collection.children.link(collection)
        try:
            for each in self.objects:
                collection.objects.link(each)
            bpy.ops.export_scene.gltf(
                filepath=str(self.model), collection=collection.name, export_animations=False, export_current_frame=True
            )
        finally:
            bpy.data.collections.remove(collection)


def file_name(name: str) -> str:
    """`bpy.path.clean_name` would give all Japanese or Russian names of one length the same file."""
    return "".join("_" if letter in '<>:"/\\|?*' else letter for letter in name)
