"""The C library, from C."""

import shutil
import unittest
from pathlib import Path

import installed
import numpy as np
from conformance import FPS, FRAMES, TOLERANCE, largest_difference, line_folder, studio_export
from running import HOST, INTEGRATIONS, LINE, ROOT, SOUND, STUDIO, new_folder, rows, run, voice_file

TESTS = INTEGRATIONS / "c/tests"
VALGRIND = ["valgrind", "--quiet", "--error-exitcode=1", "--leak-check=full", "--errors-for-leak-kinds=definite"]
RICH_LINE = ROOT / "tests/fixtures/line-v1.mpline"


def program(name: str) -> Path:
    return installed.c_program(TESTS / f"{name}.c")


class C(unittest.TestCase):
    def test_the_example_talks_under_valgrind(self) -> None:
        example = installed.unpacked("c") / "example"
        bars = run(*VALGRIND, installed.c_program(example / "talk.c"), folder=example).splitlines()
        self.assertGreater(max(bar.count("#") for bar in bars), 10)
        self.assertLess(bars[-1].count("#"), 4)

    def test_misuse_under_valgrind(self) -> None:
        run(*VALGRIND, program("misuse"), LINE)

    def test_random_calls_under_valgrind(self) -> None:
        run(*VALGRIND, program("random_calls"), RICH_LINE, 0, 3)

    def test_random_calls_within_64_mb(self) -> None:
        run("prlimit", f"--as={64 << 20}", program("random_calls"), RICH_LINE, 0, 300)

    def test_the_header_is_also_cpp(self) -> None:
        run("c++", "-fsyntax-only", "-Wall", "-Werror", "-xc++", installed.unpacked("c") / "include/mouthpiece.h")

    def test_a_voice_in_pieces_moves_the_jaw_much_as_the_studio_does(self) -> None:
        # Away from its transcript, which a game has not got either.
        table = run(STUDIO, "export", shutil.copy(SOUND, new_folder("bare")), "--fps", 60).splitlines()
        column = table[0].split(",").index("jawOpen")
        studio = [float(row.split(",")[column]) for row in table[1:]]
        for speed in [1, 3]:
            with self.subTest(speed=speed):
                output = run(program("pieces"), voice_file("f32le", 24_000), 24_000, speed)
                jaw = np.array(output.split(), float)[: len(studio)]
                correlation = np.corrcoef(jaw, studio[: len(jaw)])[0, 1]
                print(f"r = {correlation:.3f}, size {jaw.std() / np.std(studio):.2f}", end="; ", flush=True)
                self.assertGreater(correlation, 0.7)
                # The demo opens on its loudest vowel, which a listener has nothing to compare with yet.
                self.assertAlmostEqual(jaw.std() / np.std(studio), 1, delta=0.3)

    def test_the_dll_under_wine(self) -> None:
        # Unoptimised, which builds several times sooner.
        build = ["build", "--quiet", "--locked", "--target=x86_64-pc-windows-msvc", "--package=mouthpiece-c"]
        run(HOST, "cargo", *build, folder=INTEGRATIONS)
        folder = new_folder("windows")
        dll = shutil.copy(ROOT / "target/integrations/x86_64-pc-windows-msvc/debug/mouthpiece.dll", folder)
        for name in ["misuse", "play"]:
            compiler = ["x86_64-w64-mingw32-gcc", f"-I{installed.unpacked('c')}/include"]
            run(*compiler, TESTS / f"{name}.c", dll, "-o", folder / f"{name}.exe")
        run(HOST, "wine", "misuse.exe", shutil.copy(LINE, folder), folder=folder)
        poses = rows(run(HOST, "wine", "play.exe", line_folder(), FPS, FRAMES, "poses", folder=folder))
        size, where = largest_difference(studio_export().played(FPS, FRAMES), poses)
        self.assertLessEqual(size, TOLERANCE, where)
