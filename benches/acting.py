"""Compares the acting with real speakers' eyes and heads, by measuring both in one way.

    acting.py SET_DIR TRACK_DIR CURVE_DIR [CURVE_DIR...]

SET_DIR holds <id>.ref, a face that was tracked in video. TRACK_DIR holds the <id>.json that `analyze` makes of its
sound, and each CURVE_DIR the <id>.csv of one seed.
"""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Curve = NDArray[np.float64]
Mask = NDArray[np.bool_]

AXES = ("yaw", "pitch", "roll")
PAUSE_S = 0.25
SMOOTHING_HZ = 5.0


@dataclass
class Take:
    times_s: Curve
    closure: Curve
    degrees: Curve
    """A row for each of AXES."""
    moments: dict[str, Mask]
    """For each kind of moment in speech, the frames that lie in one."""

    @property
    def frame_s(self) -> float:
        return float(np.median(np.diff(self.times_s)))

    def blinks(self) -> list[tuple[int, float]]:
        """The first frame of each, and its length at half closure."""
        edges = np.flatnonzero(np.diff(np.concatenate([[0], self.closure > 0.5, [0]])))
        lengths = [(int(start), (end - start) * self.frame_s) for start, end in edges.reshape(-1, 2)]
        return [(start, length_s) for start, length_s in lengths if length_s < 0.5]

    def speeds(self) -> Curve:
        """In degrees a second, after a Gaussian filter that halves the power at SMOOTHING_HZ."""
        sigma_frames = 0.1325 / SMOOTHING_HZ / self.frame_s
        kernel = np.exp(-0.5 * (np.arange(-4, 5) / sigma_frames) ** 2)
        smooth = [np.convolve(np.pad(axis, 4, "edge"), kernel / kernel.sum(), "valid") for axis in self.degrees]
        return np.asarray(np.gradient(smooth, axis=1)) / self.frame_s


def table(path: Path) -> dict[str, Curve]:
    header, *rows = path.read_text(encoding="utf-8").splitlines()
    return dict(zip(header.split(","), np.loadtxt(rows, delimiter=",", ndmin=2).T, strict=True))


def moments_of(track_path: Path, times_s: Curve) -> dict[str, Mask]:
    track = json.loads(track_path.read_text(encoding="utf-8"))
    rate = track["sample_rate"]
    starts_s = np.array([event["sample_offset"] / rate for event in track["events"]])
    is_rest = np.array([event["viseme"] == "sil" for event in track["events"]])
    pauses = np.flatnonzero(is_rest[:-1] & (np.diff(starts_s) >= PAUSE_S))
    accents_s = np.array([accent["sample"] / rate for accent in track["accents"]])

    def within(from_s: Curve, to_s: Curve) -> Mask:
        return np.asarray(((times_s[:, None] >= from_s) & (times_s[:, None] < to_s)).any(axis=1))

    in_pause = within(starts_s[pauses], starts_s[pauses + 1])
    return {
        "in speech": ~in_pause,
        "in a pause": in_pause,
        "0.4 s before a pause": within(starts_s[pauses] - 0.4, starts_s[pauses]),
        "0.4 s after a pause": within(starts_s[pauses + 1], starts_s[pauses + 1] + 0.4),
        "within 0.15 s of an accent": within(accents_s - 0.15, accents_s + 0.15),
    }


def real_take(path: Path, track_dir: Path) -> Take:
    real = table(path)
    # A tracker sees a shut eye as about a fifth open.
    closure = (1 - real["eye"] / np.percentile(real["eye"], 60)) / 0.8
    moments = moments_of(track_dir / f"{path.stem}.json", real["time"])
    return Take(real["time"], closure, np.array([real[axis] for axis in AXES]), moments)


def acted_take(path: Path, real: Take) -> Take:
    curves = table(path)

    def filmed(name: str) -> Curve:
        return np.interp(real.times_s, curves["time"], curves[name])

    degrees = np.array([filmed(f"head{axis.title()}") for axis in AXES])
    return Take(real.times_s, filmed("eyeBlinkLeft"), degrees, real.moments)


def sizes(take: Take) -> dict[str, float]:
    lengths_s = [length_s for _, length_s in take.blinks()]
    figures = {
        "blinks a minute": 60 * len(lengths_s) / (take.times_s[-1] - take.times_s[0]),
        "blink at half closure, ms": 1000 * float(np.mean(lengths_s)) if lengths_s else np.nan,
    }
    for axis, degrees, speeds in zip(AXES, take.degrees, take.speeds(), strict=True):
        figures[f"{axis}, standard deviation"] = degrees.std()
        figures[f"{axis}, RMS speed"] = np.sqrt(np.mean(speeds**2))
    return figures


def head_speed(take: Take) -> Curve:
    speeds: Curve = np.linalg.norm(take.speeds(), axis=0)
    return speeds / speeds.mean()


def blink_starts(take: Take) -> Curve:
    starts = np.zeros_like(take.times_s)
    starts[[start for start, _ in take.blinks()]] = 1
    return starts


def against_the_mean(takes: list[Take], curve_of: Callable[[Take], Curve], moment: str) -> tuple[float, float]:
    """A curve in one kind of moment over the whole of it, and the standard error from resampling the takes."""
    pairs = [(curve_of(take), take.moments[moment]) for take in takes]
    sums = np.array([(curve[inside].sum(), curve.mean() * inside.sum()) for curve, inside in pairs])
    resampled = sums[np.random.default_rng(0).integers(len(takes), size=(500, len(takes)))].sum(axis=1)
    return sums[:, 0].sum() / sums[:, 1].sum(), float(np.std(resampled[:, 0] / resampled[:, 1]))


def main(set_dir: Path, track_dir: Path, *curve_dirs: Path) -> None:
    real = {path.stem: real_take(path, track_dir) for path in sorted(set_dir.glob("*.ref"))}
    acted = [acted_take(folder / f"{name}.csv", take) for folder in curve_dirs for name, take in real.items()]
    groups = [list(real.values()), acted]
    print(f"{'median (middle half)':42}{'real':22}acted")
    all_sizes = [[sizes(take) for take in takes] for takes in groups]
    for name in all_sizes[0][0]:
        quartiles = [np.nanpercentile([own[name] for own in group], [50, 25, 75]) for group in all_sizes]
        print(f"{name:42}" + "".join("{:.1f} ({:.1f}-{:.1f})".format(*own).ljust(22) for own in quartiles))
    print("against the take's mean, with standard error")
    for title, curve_of in [("head speed", head_speed), ("blinks", blink_starts)]:
        for moment in groups[0][0].moments:
            ratios = [against_the_mean(takes, curve_of, moment) for takes in groups]
            print(f"{title + ' ' + moment:42}" + "".join("{:.2f} ± {:.2f}".format(*own).ljust(22) for own in ratios))


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
