"""The add-on's example scene, in real Godot, with real sound."""

import sys
import unittest
from pathlib import Path
from typing import Any

import installed
import numpy as np
from numpy.lib.npyio import NpzFile
from numpy.typing import NDArray
from record_sink import SAMPLE_RATE
from running import INTEGRATIONS, JAW_AT_REST, LINE, PICTURES, STUDIO, Monitor, Word, new_folder, rows, run, voice_file

Floats = NDArray[np.floating]

ATTEMPTS = 4
CURVE_FPS = 240
STRETCH_S = 1.5


def sound_start_s(recording: NpzFile, voice: Floats, from_s: float) -> float:
    """When the voice began on the wall clock, going by a stretch of it in the recording."""
    samples = recording["samples"]
    stretch = voice[int(from_s * SAMPLE_RATE) : int((from_s + STRETCH_S) * SAMPLE_RATE)]
    length = 1 << len(samples).bit_length()
    found = np.argmax(np.fft.irfft(np.fft.rfft(samples, length) * np.fft.rfft(stretch, length).conj()))
    # A sink hands over each block as it starts to play it, so the promptest arrivals nearby date a sample.
    firsts = recording["firsts"]
    is_near = (firsts >= found) & (firsts < found + len(stretch))
    first_sample_s = np.quantile((recording["arrivals_s"] - firsts / SAMPLE_RATE)[is_near], 0.1)
    return float(first_sample_s + found / SAMPLE_RATE - from_s)


def face_start_s(frames: list[Any], curve: Floats, sound_s: float, from_s: float) -> float:
    """When the line began on the wall clock, going by the jaw's shape in the scene over the same stretch."""
    shown = [frame for frame in frames if 0 <= frame["time_s"] - sound_s - from_s < STRETCH_S]
    times_s = np.array([frame["time_s"] for frame in shown])
    jaw = np.array([frame["jaw_open"] for frame in shown])
    starts_s = sound_s + np.arange(-0.2, 0.2, 0.0005)
    curves = [np.interp(times_s - start_s, np.arange(len(curve)) / CURVE_FPS, curve) for start_s in starts_s]
    errors = [np.sqrt(np.mean((each - jaw) ** 2)) for each in curves]
    # A face that follows some other curve is in step with nothing.
    return float(starts_s[np.argmin(errors)]) if min(errors) < 0.02 else np.inf


class Godot(unittest.TestCase):
    def assert_in_step(self, curve: Floats, *arguments: Word) -> None:
        voice = np.fromfile(voice_file("f32le", SAMPLE_RATE), "<f4")
        stretches_s = [1.0, 2.5, 4.0]
        lags_ms = None
        for _ in range(ATTEMPTS):
            path = new_folder("sink") / "sink.npz"
            recorder = (sys.executable, Path(__file__).with_name("record_sink.py"), path)
            frames = rows(installed.godot_scene(*arguments, wrapper=recorder))
            sounds_s = [sound_start_s(np.load(path), voice, from_s) for from_s in stretches_s]
            if np.ptp(sounds_s) > 0.003:
                continue
            pairs = zip(sounds_s, stretches_s, strict=True)
            lags_ms = [1000 * (face_start_s(frames, curve, sound_s, from_s) - sound_s) for sound_s, from_s in pairs]
            print(f"the face lags by {np.round(lags_ms, 1)} ms", end="; ", flush=True)
            if np.max(np.abs(lags_ms)) <= 10:
                return
        if lags_ms is None:
            self.skipTest("this machine is so busy that the sound broke up in every attempt")
        self.fail(f"the face lags by {lags_ms} ms")

    def test_a_line_is_within_10_ms_of_its_sound(self) -> None:
        table = run(STUDIO, "export", LINE, "--format=csv", "--fps", CURVE_FPS).splitlines()
        column = table[0].split(",").index("jawOpen")
        self.assert_in_step(np.array([row.split(",")[column] for row in table[1:]], float), "line")

    def test_a_voice_in_pieces_is_within_10_ms_of_its_sound(self) -> None:
        # What the listener makes of it, on a perfect clock.
        program = installed.c_program(INTEGRATIONS / "c/tests/pieces.c")
        curve = np.array(run(program, voice_file("f32le", 24_000), 24_000, 1000).split(), float)
        curve = np.interp(np.arange(0, len(curve), 60 / CURVE_FPS), np.arange(len(curve)), curve)
        self.assert_in_step(curve, "pieces", voice_file("s16le", 24_000))

    def test_nothing_leaves_the_mouth_open(self) -> None:
        frames = rows(installed.godot_scene("troubles", voice_file("s16le", 24_000)))
        # Each step's last frame. The script goes on from a turn only once the mouth has opened in it.
        jaw = {frame["step"]: frame["jaw_open"] for frame in frames}
        for step in ["run dry", "interrupted", "stopped", "before its visemes", "player freed", "live voice gone"]:
            self.assertLess(jaw[step], JAW_AT_REST, step)
        self.assertGreater(jaw["paused"], 0.15)

    def test_the_scene_is_drawn_talking(self) -> None:
        PICTURES.mkdir(exist_ok=True)
        installed.godot_scene("pictures", PICTURES, is_drawn=True)

        def mouth_pixels(name: str) -> int:
            raw = new_folder("picture") / "picture.raw"
            run("ffmpeg", "-i", PICTURES / f"{name}.png", "-f", "rawvideo", "-pix_fmt", "rgb24", raw)
            red, green, _ = np.fromfile(raw, np.uint8).reshape(-1, 3).T
            return int(np.sum((red > 50) & (red > 2.5 * green)))

        self.assertGreater(mouth_pixels("talking"), 1.5 * mouth_pixels("rest"))
        self.assertGreater(mouth_pixels("rest"), 100)

    def monitored(self, fault: str) -> Monitor:
        for _ in range(ATTEMPTS):
            monitor = Monitor()
            with monitor.listening():
                installed.godot_scene("monitored", f"127.0.0.1:{monitor.port}", fault)
            self.assertEqual(monitor.presets(), {"Toy": "natural"})
            if not monitor.saw_a_busy_machine():
                return monitor
        self.skipTest("this machine is so busy that the sound stalled in every attempt")

    def test_the_monitor_finds_nothing_in_the_healthy_scene(self) -> None:
        monitor = self.monitored("none")
        self.assertEqual(monitor.faults(), {})
        self.assertEqual(monitor.report["agents"][0]["standing"], "healthy")

    def test_the_monitor_finds_a_wrong_sample_rate(self) -> None:
        faults = self.monitored("wrong rate").faults()
        self.assertEqual(list(faults), ["sample_rate"])
        self.assertAlmostEqual(faults["sample_rate"], 22_050 * 44.1 / 48, delta=200)
