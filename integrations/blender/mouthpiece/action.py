"""Turning a clip into one action, with a slot for each mesh and for the armature."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Euler, Matrix, Quaternion, Vector

from .clip import Clip, Floats, ShapeCurve, ShiftCurve, TurnCurve
from .head import Head

# The custom property that marks an action as ours, and holds the checksum of its keys as they were written.
CHECKSUM = "mouthpiece_checksum"
LINEAR = bpy.types.Keyframe.bl_rna.properties["interpolation"].enum_items["LINEAR"].value


@dataclass
class Curve:
    owner: bpy.types.ID
    data_path: str
    index: int
    times_s: Floats
    values: Floats


def write(name: str, clip: Clip, head: Head, start_frame: int, fps: float) -> list[str]:
    """Makes or replaces the action of that name, and returns what the user should know."""
    notes = []
    action = bpy.data.actions.get(name)
    if action is None:
        action = bpy.data.actions.new(name)
    elif action.get(CHECKSUM) != checksum(action):
        kept = action.copy()
        kept.name = f"{name} (edited)"
        kept.use_fake_user = True
        notes.append(f'The action had been changed in Blender. That version is kept as "{kept.name}".')
    keyed_before = {fcurve.data_path for fcurve in fcurves(action)}
    layer = action.layers[0] if action.layers else action.layers.new("Layer")
    strip = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
    for bag in strip.channelbags:
        bag.fcurves.clear()

    curves = [curve for shape in clip.shapes for curve in shape_curves(shape, keyed_before)]
    curves += [curve for turn in clip.turns for curve in turn_curves(turn, head)]
    curves += [curve for shift in clip.shifts for curve in shift_curves(shift, head)]
    for curve in curves:
        bag = strip.channelbag(slot_of(action, curve.owner), ensure=True)
        add_keys(bag.fcurves.new(curve.data_path, index=curve.index), start_frame + curve.times_s * fps, curve.values)
    for owner in {curve.owner for curve in curves}:
        play_on(owner, action)
    action[CHECKSUM] = checksum(action)
    return notes


def shape_curves(curve: ShapeCurve, keyed_before: set[str]) -> Iterator[Curve]:
    """None for a shape that the line leaves alone, so that it stays the user's."""
    mesh = bpy.data.objects.get(curve.mesh)
    keys = mesh and mesh.data.shape_keys
    if keys is None or curve.shape not in keys.key_blocks:
        return
    block = keys.key_blocks[curve.shape]
    data_path = block.path_from_id("value")
    if data_path in keyed_before or not np.allclose(curve.weights, curve.rest):
        block.slider_min = min(block.slider_min, float(np.floor(curve.weights.min())))
        yield Curve(keys, data_path, 0, curve.times_s, curve.weights)


def turn_curves(curve: TurnCurve, head: Head) -> Iterator[Curve]:
    to_rest = quaternion(curve.rest).inverted()
    turns = [to_rest @ quaternion(rotation) for rotation in curve.rotations.tolist()]
    if curve.is_bone:
        # The glTF exporter keeps a bone's own axes, so its turn from rest is its pose.
        armatures = [each for each in head.objects if each.type == "ARMATURE" and curve.node in each.pose.bones]
        turned = armatures[0].pose.bones[curve.node] if armatures else None
        prefix = ""
    else:
        # An object's axes were turned to have Y up. Its own rotation stays the user's.
        turned = bpy.data.objects.get(curve.node)
        rest = into_parent(turned, head).to_quaternion() @ z_up(quaternion(curve.rest))
        turns = [rest @ z_up(turn) @ rest.inverted() for turn in turns]
        prefix = "delta_"
    if turned is None:
        return
    if turned.rotation_mode == "AXIS_ANGLE":
        turned.rotation_mode = "QUATERNION"
    if turned.rotation_mode == "QUATERNION":
        name = "rotation_quaternion"
        rows = [turn if turn.w >= 0 else -turn for turn in turns]
    else:
        name = "rotation_euler"
        rows = [turn.to_euler(turned.rotation_mode, Euler()) for turn in turns]
    for index, values in enumerate(np.array(rows, np.float32).T):
        yield Curve(turned.id_data, turned.path_from_id(prefix + name), index, curve.times_s, values)


def shift_curves(curve: ShiftCurve, head: Head) -> Iterator[Curve]:
    moved = bpy.data.objects.get(curve.node)
    if moved is None:
        return
    axes = into_parent(moved, head)
    rows = [axes @ Vector((x, -z, y)) for x, y, z in curve.shifts.tolist()]
    for index, values in enumerate(np.array(rows, np.float32).T):
        yield Curve(moved, "delta_location", index, curve.times_s, values)


def into_parent(moved: bpy.types.Object | None, head: Head) -> Matrix:
    """An object whose parent is no part of the head was exported in the world's axes."""
    if moved is None or moved.parent is None or moved.parent in head.objects:
        return Matrix.Identity(3)
    return (moved.parent.matrix_world @ moved.matrix_parent_inverse).to_3x3().inverted_safe()


def quaternion(xyzw: list[float]) -> Quaternion:
    return Quaternion((xyzw[3], *xyzw[:3]))


def z_up(turn: Quaternion) -> Quaternion:
    return Quaternion((turn.w, turn.x, -turn.z, turn.y))


def add_keys(fcurve: bpy.types.FCurve, frames: Floats, values: Floats) -> None:
    # A mesh's shapes share their times in glTF, so most keys of a shape only repeat their neighbours.
    is_needed = np.ones(len(values), bool)
    is_needed[1:-1] = (values[1:-1] != values[:-2]) | (values[1:-1] != values[2:])
    points = np.column_stack([frames.round(2), values])[is_needed]
    fcurve.keyframe_points.add(len(points))
    fcurve.keyframe_points.foreach_set("co", points.ravel())
    fcurve.keyframe_points.foreach_set("interpolation", [LINEAR] * len(points))
    fcurve.update()


def slot_of(action: bpy.types.Action, owner: bpy.types.ID) -> bpy.types.ActionSlot:
    for slot in action.slots:
        if slot.target_id_type == owner.id_type and slot.name_display == owner.name:
            return slot
    return action.slots.new(owner.id_type, owner.name)


def play_on(owner: bpy.types.ID, action: bpy.types.Action) -> None:
    """As its active action, or in the NLA if it has another."""
    animation = owner.animation_data_create()
    for track in list(animation.nla_tracks):
        if [strip.action for strip in track.strips] == [action]:
            animation.nla_tracks.remove(track)
    if animation.action in (None, action):
        animation.action = action
        animation.action_slot = slot_of(action, owner)
        # Outside the line, other lines in the NLA show through.
        animation.action_extrapolation = "NOTHING"
        return
    track = animation.nla_tracks.new()
    track.name = action.name
    strip = track.strips.new(action.name, int(action.frame_range[0]), action)
    strip.action_slot = slot_of(action, owner)
    strip.extrapolation = "NOTHING"
    if owner.id_type == "OBJECT":
        strip.blend_type = "COMBINE"


def fcurves(action: bpy.types.Action) -> Iterator[bpy.types.FCurve]:
    for layer in action.layers:
        for strip in layer.strips:
            for bag in strip.channelbags:
                yield from bag.fcurves


def checksum(action: bpy.types.Action) -> str:
    total = 0
    for fcurve in fcurves(action):
        points = np.empty(2 * len(fcurve.keyframe_points), np.float32)
        fcurve.keyframe_points.foreach_get("co", points)
        total = zlib.crc32(points.tobytes(), total)
    return str(total)
