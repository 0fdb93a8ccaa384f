"""The extension, installed from its zip in real Blender. The jobs of in_blender.py hold the assertions."""

import unittest

import installed
from conformance import FACES
from running import HEADLESS, PICTURES, SOUND, new_folder


class Blender(unittest.TestCase):
    def test_the_example_talks(self) -> None:
        installed.blender("example", installed.unpacked("blender") / "example/example.py")

    def test_one_button_gives_the_studios_curves(self) -> None:
        installed.blender("animate", FACES / "rpm_brunette-t.glb", "Wolf3D_Head", SOUND)

    def test_the_action_follows_a_project_that_was_opened_in_the_studio(self) -> None:
        PICTURES.mkdir(exist_ok=True)
        head = installed.unpacked("blender") / "example/head.glb"
        picture = PICTURES / "opened-from-blender.png"
        installed.blender("round_trip", head, SOUND, new_folder("round trip"), picture, wrapper=(HEADLESS,))
