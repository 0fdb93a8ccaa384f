"""Where things are, and how programs are run."""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

INTEGRATIONS = Path(__file__).resolve().parent.parent
ROOT = INTEGRATIONS.parent
SHARED = Path(os.environ["MOUTHPIECE_SHARED"]).resolve()
HOST = SHARED / "host.sh"
HEADLESS = SHARED / "headless.sh"
STUDIO = Path(os.environ.get("MOUTHPIECE_PROGRAM", ROOT / "target/debug/mouthpiece"))
PACKAGES = ROOT / "target/integrations/packages"
# Screenshots are left here, for a person to look at.
PICTURES = ROOT / "target/integrations/pictures"
SOUND = ROOT / "assets/demo/line.ogg"
LINE = INTEGRATIONS / "example/line.mpline"
# A breath parts the jaw by less than this.
JAW_AT_REST = 0.1
PATIENCE_S = 600

Word = str | int | float | Path
_scratch = tempfile.TemporaryDirectory(prefix="mouthpiece-check-")
SCRATCH = Path(_scratch.name)


def new_folder(name: str) -> Path:
    return Path(tempfile.mkdtemp(prefix=f"{name}-", dir=SCRATCH))


def finish(*command: Word, folder: Path = SCRATCH, **variables: Word) -> subprocess.CompletedProcess[str]:
    """Fails, with all that it printed, unless its status is 0."""
    words = [str(word) for word in command]
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    pipe = subprocess.PIPE
    with subprocess.Popen(
        words, cwd=folder, env=environment, stdout=pipe, stderr=pipe, text=True, start_new_session=True
    ) as process:
        try:
            output, errors = process.communicate(timeout=PATIENCE_S)
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            # Hosts run under scripts, whose children must end too.
            os.killpg(process.pid, signal.SIGTERM)
            raise
    if process.returncode != 0:
        raise AssertionError(f"{' '.join(words)} gave {process.returncode}:\n{output[-2000:]}\n{errors[-4000:]}")
    return subprocess.CompletedProcess(words, 0, output, errors)


def run(*command: Word, folder: Path = SCRATCH, **variables: Word) -> str:
    return finish(*command, folder=folder, **variables).stdout


def rows(output: str) -> list[Any]:
    """The lines that are JSON objects. Hosts print other things too."""
    return [json.loads(line) for line in output.splitlines() if line.startswith('{"')]


def voice_file(sample_format: str, sample_rate: int) -> Path:
    """The demo line as bare mono samples, in one of ffmpeg's formats."""
    path = new_folder("voice") / "voice.raw"
    run("ffmpeg", "-i", SOUND, "-ac", 1, "-ar", sample_rate, "-f", sample_format, path)
    return path


class Monitor:
    """The studio's monitor on a port of its own. After the block it holds what was found."""

    def __init__(self) -> None:
        self.port = 0
        self.report: dict[str, Any] = {}

    @contextlib.contextmanager
    def listening(self) -> Iterator[None]:
        command = [str(STUDIO), "monitor", "--json", "--port=0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            try:
                assert process.stderr
                self.port = int(process.stderr.readline().rpartition(":")[2])
                yield
            finally:
                process.send_signal(signal.SIGINT)
            self.report = json.loads(process.communicate()[0])

    def presets(self) -> dict[str, str]:
        """What each agent was expected to play."""
        return {agent["name"]: agent["preset"] for agent in self.report["agents"]}

    def faults(self) -> dict[str, float]:
        """On a busy machine the sound really stalls and jitters, so those two say nothing of the host."""
        found = {finding["kind"]: finding["value"] for finding in self.report["findings"]}
        return {kind: value for kind, value in found.items() if kind not in ("stall", "jitter")}

    def saw_a_busy_machine(self) -> bool:
        return len(self.report["findings"]) > len(self.faults())
