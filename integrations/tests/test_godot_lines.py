"""Godot finds a sound's line in a cast's export, and plays none that was made for another take."""

import unittest
from functools import cache
from pathlib import Path

import installed
from running import SOUND, STUDIO, Word, new_folder, rows, run

# A line's emotion shows which one is played. Both recordings have the same name and length.
SCRIPT = """id,character,emotion,audio
welcome,Anna,happy,anna/01.wav
farewell,Bob,sad,bob/01.wav
"""
# It exports all of the project, as a new preset does.
EXPORT_PRESET = """[preset.0]
name="Game"
platform="Linux"
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
"""


def make_sound(path: Path, seconds: float, *options: Word) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    run("ffmpeg", "-i", SOUND, "-t", seconds, *options, path)


@cache
def game() -> Path:
    studio = new_folder("cast")
    project = installed.new_godot_project()
    for name in ["anna/01.wav", "bob/01.wav"]:
        make_sound(studio / name, 2)
        make_sound(project / "voices" / name, 2)
    (studio / "script.csv").write_text(SCRIPT)
    run(STUDIO, "import", "script.csv", "-o", "cast.mouthpiece", folder=studio)
    run(STUDIO, "export", "cast.mouthpiece", "--format=mpline", "-o", project / "dialogue", folder=studio)
    make_sound(project / "by_id/welcome.ogg", 2)
    make_sound(project / "by_id/farewell.mp3", 2, "-write_xing", 0)
    make_sound(project / "retakes/welcome.wav", 2.05)
    make_sound(project / "dialogue/Bob/farewell.ogg", 1.5)
    installed.run_godot(project, [], "--headless", "--import")
    return project


def emotions(output: str) -> list[str]:
    faces = rows(output)
    assert all(face["jawOpen"] > 0.2 for face in faces), faces
    shown = {"mouthSmileLeft": "happy", "mouthFrownLeft": "sad"}
    return ["".join(emotion for channel, emotion in shown.items() if face[channel] > 0.2) for face in faces]


def playing(*sounds: str) -> list[Word]:
    return ["--headless", "--script", "res://tests/lines.gd", "--", *[f"res://{sound}" for sound in sounds]]


class GodotLines(unittest.TestCase):
    def test_a_line_is_found_by_its_recording_or_its_id(self) -> None:
        arguments = playing("voices/anna/01.wav", "voices/bob/01.wav", "by_id/welcome.ogg", "by_id/farewell.mp3")
        self.assertEqual(emotions(installed.run_godot(game(), [], *arguments)), ["happy", "sad", "happy", "sad"])

    def test_a_line_is_found_in_an_exported_game(self) -> None:
        shipped = installed.new_godot_project()
        (shipped / "project.godot").unlink()
        (game() / "export_presets.cfg").write_text(EXPORT_PRESET)
        installed.run_godot(game(), [], "--headless", "--export-pack", "Game", shipped / "game.pck")
        output = installed.run_godot(shipped, [], "--main-pack", shipped / "game.pck", *playing("voices/bob/01.wav"))
        self.assertEqual(emotions(output), ["sad"])

    def test_another_take_is_heard_and_a_warning_names_the_line(self) -> None:
        result = installed.finish_godot(game(), [], *playing("retakes/welcome.wav", "dialogue/Bob/farewell.ogg"))
        self.assertEqual(emotions(result.stdout), ["", ""])
        self.assertRegex(result.stderr, r"Anna/welcome\.mpline .* take of 2\.00 s, but the sound lasts 2\.05 s")
        self.assertRegex(result.stderr, r"Bob/farewell\.mpline .* take of 2\.00 s, but the sound lasts 1\.50 s")
