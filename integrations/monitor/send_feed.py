"""Plays a viseme track to the Mouthpiece monitor, as a game would.

    pip install python-osc
    mouthpiece analyze voice.wav -o voice.tsv
    python send_feed.py voice.tsv
"""

import argparse
import itertools
import time
from pathlib import Path

from pythonosc.osc_message_builder import OscMessageBuilder
from pythonosc.udp_client import UDPClient

SAMPLE_RATE = 24_000
BUFFER_FRAMES = 512
FRAME_S = 1 / 60


class Feed:
    """One character's connection to the monitor."""

    def __init__(self, agent: str, port: int) -> None:
        self.agent = agent
        self.client = UDPClient("127.0.0.1", port)
        self.sequence = itertools.count()
        self.turn = 0

    def begin_turn(self, sample_rate: int) -> None:
        self.turn += 1
        self.send("turn", sample_rate)

    def send(self, kind: str, *arguments: int | float | str) -> None:
        message = OscMessageBuilder(f"/mouthpiece/{kind}")
        message.add_arg(self.agent)
        # As a double: a float is too coarse once a computer has been on for a day.
        message.add_arg(time.monotonic(), OscMessageBuilder.ARG_TYPE_DOUBLE)
        for argument in (self.turn, next(self.sequence), *arguments):
            message.add_arg(argument)
        self.client.send(message.build())


def read_events(path: Path) -> list[tuple[int, str, float]]:
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return [(round(float(seconds) * SAMPLE_RATE), viseme, float(weight)) for seconds, viseme, weight in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("track", type=Path, help="a TSV file from `mouthpiece analyze`")
    parser.add_argument("--port", type=int, default=9470)
    options = parser.parse_args()

    events = read_events(options.track)
    feed = Feed(options.track.stem, options.port)
    feed.begin_turn(SAMPLE_RATE)
    for first in range(0, len(events), 100):
        feed.send("visemes", *(value for event in events[first : first + 100] for value in event))
    started = time.monotonic()
    while (played := int((time.monotonic() - started) * SAMPLE_RATE)) < events[-1][0]:
        feed.send("position", played // BUFFER_FRAMES * BUFFER_FRAMES)
        time.sleep(FRAME_S)
    feed.send("end")


if __name__ == "__main__":
    main()
