#!/usr/bin/env python3
"""Synthesises the music and sound effects of data/shot/short.json. FFmpeg encodes them."""
import subprocess
from array import array
from math import exp, pi, sin
from pathlib import Path
from random import Random

FOLDER = Path(__file__).resolve().parents[1] / "data/gallery/short"
RATE = 22050
SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}

Sound = list[float]


def times(seconds: float) -> list[float]:
    return [i / RATE for i in range(round(seconds * RATE))]


def pitch(note: str) -> float:
    return float(440 * 2 ** ((SEMITONES[note[0]] - 9) / 12 + int(note[1]) - 4))


def mix(into: Sound, sound: Sound, start: float, volume: float = 1) -> None:
    first = round(start * RATE)
    into += [0.0] * (first + len(sound) - len(into))
    for i, sample in enumerate(sound):
        into[first + i] += volume * sample


def bell(note: str, seconds: float = 2) -> Sound:
    """A music box's tooth: its overtones are out of tune, and die first."""
    turn = 2 * pi * pitch(note)
    overtone = 0.15 if 5.4 * pitch(note) < RATE / 2 else 0
    return [min(1, t * 400) * (1 - t / seconds) * exp(-2.2 * t) * (
        sin(turn * t) + 0.3 * exp(-5 * t) * sin(2 * turn * t)
        + overtone * exp(-22 * t) * sin(5.4 * turn * t)) for t in times(seconds)]


def pad(notes: str, seconds: float) -> Sound:
    """A soft chord, of pairs of tones that beat slowly."""
    turns = [2 * pi * pitch(note) * detune for note in notes.split() for detune in (0.998, 1.002)]
    return [sin(pi * t / seconds) ** 2 * sum(sin(w * t) + 0.2 * sin(2 * w * t) for w in turns)
            / len(turns) for t in times(seconds)]


def echo(sound: Sound) -> Sound:
    """Parallel comb filters: Schroeder, "Natural sounding artificial reverberation", 1962."""
    dry = sound + [0.0] * RATE
    wet = dry.copy()
    for delay in 1103, 1559, 1907, 2411:
        comb = dry.copy()
        for i in range(delay, len(comb)):
            comb[i] += 0.62 * comb[i - delay]
            wet[i] += 0.11 * comb[i - delay]
    return wet


def music(tune: str, chords: list[str], beat: float) -> Sound:
    """A waltz. The tune has a note or a dot for each beat, and there is a chord for each bar."""
    sound: Sound = []
    for i, note in enumerate(tune.replace("|", " ").split()):
        if note != ".":
            mix(sound, bell(note), i * beat, 0.6 if i % 3 else 0.75)
    for bar, chord in enumerate(chords):
        mix(sound, pad(chord, 5 * beat), 3 * bar * beat, 0.5)
        for i, note in enumerate(chord.split()):
            mix(sound, bell(note), (3 * bar + i) * beat, 0.22)
    return echo(sound)


def run_of(notes: str, gap: float) -> Sound:
    sound: Sound = []
    for i, note in enumerate(notes.split()):
        mix(sound, bell(note, 1.2), i * gap)
    return echo(sound)


def rush(seconds: float, first_hertz: float, last_hertz: float) -> Sound:
    """Noise through a resonant filter whose pitch slides."""
    chance = Random(1)
    low = band = 0.0
    sound = []
    for t in times(seconds):
        tuning = 2 * sin(pi * first_hertz * (last_hertz / first_hertz) ** (t / seconds) / RATE)
        low += tuning * band
        band += tuning * (chance.uniform(-1, 1) - low - 0.15 * band)
        sound.append(band * sin(pi * t / seconds) ** 2)
    return sound


def footstep() -> Sound:
    rustle = rush(0.14, 1800, 500)
    return [min(1, t * 600) * exp(-40 * t) * (sin(2 * pi * 130 * t * (1 - 2 * t)) + 0.9 * noise)
            for t, noise in zip(times(0.14), rustle)]


def crickets() -> Sound:
    """Four seconds that loop."""
    sound = [0.0] * (4 * RATE)
    for hertz, starts, volume in (4300, (0.1, 1.1, 2.05, 3.1), 1), (3700, (0.6, 1.9, 3.4), 0.5):
        chirp = [sin(2 * pi * hertz * t) * sin(pi * 25 * t) ** 4 for t in times(0.16)]
        for start in starts:
            mix(sound, chirp, start, volume)
    return sound


def save(name: str, sound: Sound) -> None:
    scale = 0.7 * 32767 / max(abs(sample) for sample in sound)
    samples = array("h", (round(sample * scale) for sample in sound))
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-f", "s16le", "-ar", str(RATE), "-i", "-",
                    "-c:a", "libvorbis", "-q:a", "1", "-bitexact", str(FOLDER / f"{name}.ogg")],
                   input=samples.tobytes(), check=True)


def main() -> None:
    c, f, g, a_minor, e_minor = "C3 G3 E4", "F3 C4 A4", "G3 D4 B4", "A2 E3 C4", "E3 B3 G4"
    save("theme", music("E5 . G5 | C6 . B5 | A5 . F5 | G5 . D5", [c, a_minor, f, g], 0.52))
    save("lament", music("E5 . . | C5 . B4 | A4 . .", [a_minor, e_minor, a_minor], 0.62))
    save("finale", music(
        "C5 E5 G5 | A5 . F5 | G5 . . | D5 G5 B5 | E6 . C6 | D6 . B5 | C6 . A5 | G5 . . | "
        "E5 . G5 | C6 . B5 | A5 . F5 | G5 . B5 | C6 . .",
        [c, f, c, g, c, g, f, g, c, a_minor, f, g, c], 0.49))
    fall = run_of("G6 E6 D6 B5 A5 F5 E5 C5 B4", 0.11)
    mix(fall, rush(1.3, 2600, 350), 0, 0.8)
    save("fall", fall)
    rise = run_of("C5 E5 G5 C6 E6 G6 C7", 0.13)
    mix(rise, rush(1.1, 350, 2800), 0, 0.8)
    save("rise", rise)
    save("twinkle", run_of("G6 C7 E7", 0.08))
    save("gust", rush(1.3, 250, 700))
    save("footstep", footstep())
    save("crickets", crickets())


if __name__ == "__main__":
    main()
