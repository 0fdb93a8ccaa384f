"""The npm package, packed, installed in another folder and run in Chromium."""

import gzip
import re
import subprocess
import unittest

import installed
from running import JAW_AT_REST, LINE, PICTURES, ROOT, SOUND, Monitor, new_folder, rows, run


class Web(unittest.TestCase):
    def test_its_size(self) -> None:
        """The aim for the player is 250 KB, which it misses. Its limit here only keeps it from growing."""
        dist = installed.web_site() / "node_modules/mouthpiece/dist"
        for wasm, limit in [("player.wasm", 275_000), ("listener.wasm", 2_000_000)]:
            size = sum(len(gzip.compress(file.read_bytes())) for file in [dist / wasm, *dist.glob("*.js")])
            print(f"{wasm} and the scripts: {size} bytes", end="; ", flush=True)
            self.assertLessEqual(size, limit)

    def test_its_types(self) -> None:
        options = ["--noEmit", "--strict", "--skipLibCheck", "--moduleResolution", "bundler", "--target", "es2022"]
        run("npm", "exec", "--no", "--", "tsc", *options, "types.ts", folder=installed.web_site())

    def test_the_demo_page_talks(self) -> None:
        PICTURES.mkdir(exist_ok=True)
        self.assertEqual(rows(installed.browser("demo", PICTURES)), [{"status": ""}])

    def test_nothing_leaves_the_mouth_open(self) -> None:
        steps = rows(installed.browser("troubles"))
        self.assertEqual(len(steps), 5)
        self.assertEqual([step for step in steps if step["jaw_open"] > JAW_AT_REST], [])

    def test_a_line_is_played_with_its_own_take_in_any_encoding_and_another_is_noticed(self) -> None:
        folder = new_folder("takes")
        options = {
            "same.aac": [],
            "same.opus": [],
            "same.mp3": ["-ar", "16000", "-write_xing", "0"],
            "shorter.wav": ["-t", "9"],
            "longer.wav": ["-af", "apad=pad_dur=0.3"],
        }
        for name, words in options.items():
            run("ffmpeg", "-i", SOUND, *words, folder / name)
        files = [installed.served(path) for path in [LINE, *[folder / name for name in options]]]
        for wasm, plays_an_old_line in [("listener", False), ("player", True)]:
            played = [(row["is_line"], len(row["warnings"])) for row in rows(installed.browser("takes", wasm, *files))]
            self.assertEqual(played, 3 * [(True, 0)] + 2 * [(plays_an_old_line, 1)], wasm)

    def test_the_relay_answers_help_and_wrong_options_with_its_usage(self) -> None:
        relay = installed.web_site() / "node_modules/.bin/mouthpiece-relay"
        for option, status in [("--help", 0), ("--prot=1", 2), ("--port=x", 2), ("--monitor-port=70000", 2)]:
            ran = subprocess.run([relay, option], capture_output=True, text=True, check=False)
            self.assertEqual(ran.returncode, status)
            self.assertIn("Usage: mouthpiece-relay", ran.stdout + ran.stderr)

    def test_the_relay_feeds_the_monitor(self) -> None:
        monitor = Monitor()
        relay = installed.web_site() / "node_modules/.bin/mouthpiece-relay"
        preset = installed.served(ROOT / "presets/cartoon.json")
        with monitor.listening():
            command = [str(relay), "--port=0", f"--monitor-port={monitor.port}"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
                try:
                    assert process.stdout
                    port = re.findall(r"\d+", process.stdout.readline())[0]
                    installed.browser("monitored", f"http://127.0.0.1:{port}", preset)
                finally:
                    process.terminate()
        self.assertEqual(monitor.presets(), {"Toy": "its own preset"})
        if not monitor.saw_a_busy_machine():
            self.assertEqual(monitor.faults(), {})
