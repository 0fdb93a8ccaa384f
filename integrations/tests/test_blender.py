"""The extension, installed from its zip in real Blender. The jobs of in_blender.py hold the assertions."""

import unittest

import installed
from conformance import FACES
from running import SOUND, STUDIO, new_folder


class Blender(unittest.TestCase):
    def test_the_example_talks(self) -> None:
        installed.blender("example", installed.unpacked("blender") / "example/example.py")

    def test_one_button_gives_the_studios_curves(self) -> None:
        installed.blender("animate", FACES / "rpm_brunette-t.glb", "Wolf3D_Head", SOUND)

    def test_the_action_follows_a_project_that_was_opened_in_the_studio(self) -> None:
        folder = new_folder("round trip")
        # A project alone would open the studio's window, so that call is only noted.
        program = folder / "mouthpiece"
        program.write_text(f'#!/bin/sh\n[ $# = 1 ] && echo "$1" >"$0.opened" && exit\nexec "{STUDIO}" "$@"\n')
        program.chmod(0o755)
        example = installed.unpacked("blender") / "example"
        installed.blender("round_trip", example / "head.glb", SOUND, folder, program=program)
