"""The same line gives the same face in every host as in the studio."""

import json
import tomllib
import unittest
from pathlib import Path

import installed
import numpy as np
from conformance import (
    FACES,
    FPS,
    FRAMES,
    HEAD,
    PLAYERS,
    TOLERANCE,
    largest_difference,
    line_folder,
    played,
    studio_export,
    without_head_bone,
)
from glb import Pose, turns_since
from running import INTEGRATIONS, ROOT, rows


class Conformance(unittest.TestCase):
    def assert_alike(self, host: str, expected: list[Pose], poses: list[Pose]) -> None:
        size, where = largest_difference(expected, poses)
        print(f"{host}: {size:.6f}", end="; ", flush=True)
        self.assertLessEqual(size, TOLERANCE, where)

    def test_the_line_moves_much_of_the_face(self) -> None:
        poses = studio_export().played(FPS, FRAMES)
        moving = [key for key in poses[0] if np.ptp([pose[key] for pose in poses], axis=0).max() > 0.01]
        self.assertGreater(len(moving), 40)
        self.assertEqual(len([key for key in moving if key.isdigit()]), 4, "the neck, the head and the eyes")

    def test_players(self) -> None:
        for host in PLAYERS:
            with self.subTest(host):
                self.assert_alike(host, studio_export().played(FPS, FRAMES), played(host))

    def test_three_vrm(self) -> None:
        for head in [FACES / "vrm0_godette.vrm", FACES / "vrm0_cool_loops.vrm", FACES / "vrm1_isBinary_overrides.vrm"]:
            with self.subTest(head.name):
                self.assert_alike(head.name, studio_export(head).played(FPS, FRAMES), played("Chromium", head))

    def test_a_head_with_no_head_bone(self) -> None:
        of_plain_meshes = without_head_bone(INTEGRATIONS / "example/head.glb", [0.28, 0, 0, 0.96])
        # It looks sideways in its file, and hosts need it to look along +z.
        skinned = without_head_bone(FACES / "duck_3_targets.glb", [0, -(0.5**0.5), 0, 0.5**0.5])
        for head in [of_plain_meshes, skinned]:
            expected = studio_export(head).played(FPS, FRAMES)
            (position,) = [key for key in expected[0] if key.endswith("position")]
            self.assertGreater(np.ptp([pose[position] for pose in expected], axis=0).max(), 0.05)
            for host in ["Godot", "Chromium"]:
                with self.subTest(host, head=head.name):
                    self.assert_alike(host, expected, played(host, head))
            with self.subTest("Blender", head=head.name):
                self.assert_alike_in_blender(head)

    def test_blender(self) -> None:
        self.assert_alike_in_blender(HEAD)

    def assert_alike_in_blender(self, head: Path) -> None:
        # Blender gives bones other axes, so their turns are compared in the world. The first row is at rest.
        at_rest, *poses = rows(installed.blender("play", line_folder(head), FPS, FRAMES, "poses"))
        model = studio_export(head)
        expected = model.played(FPS, FRAMES)
        rest = model.in_world({key: model.rest(int(key)) for key in expected[0] if key.isdigit()})
        self.assert_alike(
            "Blender",
            [turns_since(rest, model.in_world(pose)) for pose in expected],
            [turns_since(at_rest, pose) for pose in poses],
        )

    def test_every_package_has_the_studios_version(self) -> None:
        version = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
        versions = [
            tomllib.loads((INTEGRATIONS / "Cargo.toml").read_text())["workspace"]["package"]["version"],
            tomllib.loads((INTEGRATIONS / "blender/mouthpiece/blender_manifest.toml").read_text())["version"],
            *[json.loads((INTEGRATIONS / host / "package.json").read_text())["version"] for host in ["web", "unity"]],
        ]
        self.assertEqual(set(versions), {version})
