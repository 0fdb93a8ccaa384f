"""Running the `mouthpiece` program."""

import shutil
import subprocess
from pathlib import Path

import bpy


class Problem(Exception):
    """Something for the user to put right, in words that say how."""


def find() -> str:
    chosen = bpy.context.preferences.addons[__package__].preferences.program
    found = shutil.which(bpy.path.abspath(chosen) or "mouthpiece")
    if found is None:
        raise Problem("The mouthpiece program was not found. Give its path in this add-on's preferences.")
    return found


def run(*arguments: str | Path) -> list[str]:
    """Waits for it, and returns its warnings."""
    result = subprocess.run([find(), *arguments], capture_output=True, encoding="utf-8", errors="replace")
    if result.returncode != 0:
        raise Problem(result.stderr.strip() or f"mouthpiece stopped with status {result.returncode}.")
    return [row for row in result.stderr.splitlines() if row.startswith("warning")]


def open_studio(project: Path) -> None:
    # In a session of its own, the studio and its unsaved work outlive Blender.
    subprocess.Popen([find(), project], start_new_session=True)
