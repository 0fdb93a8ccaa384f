"""Instrumental music to train on: random tunes, played by FluidSynth."""

import argparse
import subprocess
import tempfile
from pathlib import Path

import mido
import numpy as np
from numpy.random import Generator

from . import store
from .voice import wander

TUNES, SECONDS = 240, 10
TICKS_PER_SECOND = 960
DRUM_CHANNEL = 9
VIBRATO, EXPRESSION, REVERB, CHORUS = 1, 11, 91, 93
DRUMS = (35, 36, 38, 38, 40, 42, 42, 42, 46, 45, 49, 51)
# General MIDI without its choirs, voices and sound effects.
INSTRUMENTS = [program for program in range(120) if program not in (52, 53, 54, 85, 91)]
ORCHESTRA = [0, 24, 25, *range(40, 52), *range(56, 62), *range(64, 76)]
SCALE = (0, 2, 4, 5, 7, 9, 11)


def tune(rng: Generator, start: float, expressive: bool) -> list[tuple[float, mido.Message]]:
    messages = []
    key, beat = int(rng.integers(0, 12)), rng.uniform(0.25, 0.7)
    band = ORCHESTRA if rng.random() < 0.5 else INSTRUMENTS
    for channel in [*range(rng.choice([1, 1, 2, 3, 4, 6])), *([DRUM_CHANNEL] if rng.random() < 0.35 else [])]:
        drums = channel == DRUM_CHANNEL
        program = 0 if drums else int(rng.choice(band))
        messages.append((start, mido.Message("program_change", channel=channel, program=program)))
        if expressive:
            # Vibrato, swells and halls are what make an instrument pass for a voice.
            for control in (VIBRATO, REVERB, CHORUS):
                knob = mido.Message("control_change", channel=channel, control=control)
                messages.append((start, knob.copy(value=int(rng.integers(0, 128) * rng.integers(2)))))
            steps = SECONDS * 50
            bends, swells = rng.uniform(0, 1500) * wander(rng, steps, 12), 100 + 15 * wander(rng, steps, 15)
            for at, bend, swell in zip(start + np.arange(steps) / 50, bends, swells, strict=True):
                messages.append((at, mido.Message("pitchwheel", channel=channel, pitch=int(bend))))
                messages.append((at, knob.copy(control=EXPRESSION, value=int(min(swell, 127)))))
        time, degree, voices = start, int(rng.integers(20, 44)), rng.choice([1, 1, 3])
        pace = beat * (0.5 if drums else rng.choice([0.5, 1, 1, 2]))
        while time < start + SECONDS - 0.2:
            length = min(pace * rng.choice([0.5, 1, 1, 2]), start + SECONDS - time)
            degree = int(np.clip(degree + rng.integers(-3, 4), 16, 48))
            for step in range(degree, degree + 2 * voices, 2):
                note = int(rng.choice(DRUMS)) if drums else key + step // 7 * 12 + SCALE[step % 7]
                press = mido.Message("note_on", channel=channel, note=note, velocity=int(rng.integers(60, 120)))
                messages += [(time, press), (time + length * rng.uniform(0.6, 0.99), press.copy(velocity=0))]
            time += length
    return messages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("soundfont", type=Path)
    parser.add_argument("packs", type=Path)
    parser.add_argument("--expressive", action="store_true")
    args = parser.parse_args()
    rng = np.random.default_rng(int(args.expressive))
    messages = sorted(
        (m for number in range(TUNES) for m in tune(rng, number * SECONDS, args.expressive)), key=lambda m: m[0]
    )
    ticks = np.diff([round(time * TICKS_PER_SECOND) for time, _ in messages], prepend=0)
    track = mido.MidiTrack(message.copy(time=int(tick)) for (_, message), tick in zip(messages, ticks, strict=True))
    with tempfile.TemporaryDirectory() as folder:
        score, sound = Path(folder, "tunes.mid"), Path(folder, "tunes.wav")
        mido.MidiFile(tracks=[track]).save(score)
        options = ["-ni", "-q", "-r", "22050", "-O", "float", "-F"]
        subprocess.run(["fluidsynth", *options, sound, args.soundfont, score], check=True)
        pieces = store.read_audio(sound)[: TUNES * SECONDS * store.RATE].reshape(TUNES, -1)
    clips = (store.Clip(f"tune{i}", samples=store.to_samples(p.astype(np.float32))) for i, p in enumerate(pieces))
    store.save(args.packs, "music-expressive" if args.expressive else "music-synthetic", clips)


if __name__ == "__main__":
    main()
