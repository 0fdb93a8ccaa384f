"""Runs a command, and records the null sink meanwhile.

Usage: record_sink.py OUT.npz COMMAND... The file gets `samples`, and for each block `firsts` and `arrivals_s`: the
number of its first sample, and the wall clock when it came.
"""

import os
import subprocess
import sys
import time

import numpy as np

SAMPLE_RATE = 48_000


def main() -> None:
    options = ["--device=out.monitor", "--channels=1", f"--rate={SAMPLE_RATE}", "--format=s16le", "--latency-msec=4"]
    data = bytearray()
    firsts = []
    arrivals_s = []
    with subprocess.Popen(["parec", *options], stdout=subprocess.PIPE) as recorder:
        assert recorder.stdout
        # The sink shortens its blocks only once the recorder is connected.
        os.read(recorder.stdout.fileno(), 2)
        command = subprocess.Popen(sys.argv[2:])
        while command.poll() is None:
            block = os.read(recorder.stdout.fileno(), 1 << 16)
            arrivals_s.append(time.time())
            firsts.append(len(data) // 2)
            data += block
        recorder.terminate()
    np.savez(sys.argv[1], samples=np.frombuffer(data, "<i2"), firsts=firsts, arrivals_s=arrivals_s)
    sys.exit(command.returncode)


if __name__ == "__main__":
    main()
