"""A glb file that the studio exports for each sample head plays as its keys say, in each host's own importer."""

import unittest
from functools import cache
from pathlib import Path

import installed
from conformance import FACES, FPS, TOLERANCE, largest_difference, line_folder
from glb import Glb, Pose, turns_since
from running import STUDIO, finish, new_folder, rows

FRAMES = 3 * FPS
HEADS = sorted(FACES.iterdir())


@cache
def exported(head: Path) -> Path:
    path = new_folder(head.stem) / "line.glb"
    finish(STUDIO, "export", line_folder() / "line.mouthpiece", "--face", head, "--fps", FPS, "-o", path)
    return path


class Exports(unittest.TestCase):
    def assert_alike(self, expected: list[Pose], poses: list[Pose]) -> None:
        self.assertNotEqual(expected[0], expected[FRAMES // 2])
        size, where = largest_difference(expected, poses)
        print(f"{size:.6f}", end="; ", flush=True)
        self.assertLessEqual(size, TOLERANCE, where)

    def test_godot(self) -> None:
        for head in HEADS:
            with self.subTest(head.name):
                poses = rows(installed.godot("play_export", exported(head), "line", FPS, FRAMES))
                self.assert_alike(Glb(exported(head)).played(FPS, FRAMES), poses)

    def test_three_js(self) -> None:
        addresses = [installed.served(exported(head)) for head in HEADS]
        for head, row in zip(HEADS, rows(installed.browser("playExports", FPS, FRAMES, *addresses)), strict=True):
            with self.subTest(head.name):
                self.assert_alike(Glb(exported(head)).played(FPS, FRAMES), row["poses"])

    def test_blender(self) -> None:
        output = installed.blender("play_exports", FPS, FRAMES, *map(exported, HEADS))
        for head, row in zip(HEADS, rows(output), strict=True):
            with self.subTest(head.name):
                model = Glb(exported(head))
                expected = [model.in_world(pose) for pose in model.played(FPS, FRAMES)]
                self.assert_alike(
                    [turns_since(expected[0], pose) for pose in expected],
                    [turns_since(row["poses"][0], pose) for pose in row["poses"]],
                )
