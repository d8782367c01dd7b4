"""Sounds: plain data that no audio device owns."""

from __future__ import annotations

import io
import os
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limner.errors import AssetError, UsageError, did_you_mean
from limner.math import Floats, trig
from limner.math.arrays import frozen, number, numbers
from limner.resources.files import read_bytes

RATE = 44100
MAX_RATE = 768_000
MAX_SAMPLES = 1 << 29  # Of a file, over all its channels: an hour and a half of stereo at 48 kHz.
MAX_TONE_SECONDS = 600

_ATTACK = 0.004  # Seconds. A wave that starts or stops at once clicks.
WAVES: dict[str, Callable[[Floats], Floats]] = {
    "sine": lambda cycles: trig.sin_cos_degrees(cycles % 1 * 360)[0],
    "square": lambda cycles: np.where(cycles % 1 < 0.5, 1.0, -1.0),
    "saw": lambda cycles: (cycles + 0.5) % 1 * 2 - 1,
    "triangle": lambda cycles: np.abs((cycles + 0.75) % 1 * 4 - 2) - 1,
    "noise": lambda cycles: np.random.default_rng(0).uniform(-1, 1, int(cycles[-1] * 2) + 1)[(cycles * 2).astype(int)],
}


class Sound:
    """A WAV, Ogg, MP3 or FLAC file, or samples shaped (N,) or (N, 2): floats from -1 to 1, or int16."""

    def __init__(self, source: Any, rate: int = RATE) -> None:
        if isinstance(source, str | os.PathLike):
            source, rate = _decode(source)
        self._rate = round(number(rate, "rate", least=1))
        if self._rate > MAX_RATE:
            raise UsageError(f"a rate of {self._rate} samples a second is more than {MAX_RATE}")
        is_pcm = getattr(source, "dtype", None) == np.int16
        samples = numbers(source, "a sound's samples", (-1,), (-1, 1), (-1, 2)) / (32768 if is_pcm else 1)
        if not samples.size:
            raise UsageError("a sound needs at least one sample")
        self._samples = samples.reshape(len(samples), -1).clip(-1, 1).astype(np.float32)

    def __repr__(self) -> str:
        return f"<Sound of {self.duration:.3g} s>"

    @classmethod
    def tone(cls, pitch: Any, seconds: float, wave: str = "sine", volume: float = 0.3, fade: bool = True) -> Sound:
        """A note of `pitch` hertz, or a slide through several pitches. With `fade` it dies away."""
        if wave not in WAVES:
            fix = did_you_mean(str(wave), WAVES) or f"use {', '.join(WAVES)}"
            raise UsageError(f"there is no wave called {wave!r}", fix=fix)
        pitches = numbers(pitch, "pitch", (), (-1,)).reshape(-1)
        if not pitches.size or pitches.min() < 0 or pitches.max() > RATE / 2:
            raise UsageError(f"a pitch must be from 0 to {RATE // 2} hertz")
        if (seconds := number(seconds, "seconds", above=0)) > MAX_TONE_SECONDS:
            raise UsageError(f"a tone may last {MAX_TONE_SECONDS} seconds", fix="play a shorter one with loop=True")
        times = np.arange(max(1, round(seconds * RATE))) / RATE
        steps = np.interp(times, np.linspace(0, seconds, len(pitches)), pitches) / RATE
        envelope = np.minimum(times / _ATTACK, (seconds - times) / (seconds if fade else _ATTACK)).clip(0, 1)
        return cls(WAVES[wave](np.cumsum(steps) - steps) * envelope * number(volume, "volume", least=0))

    @property
    def samples(self) -> Floats:
        """Floats from -1 to 1, shaped (N, channels)."""
        return frozen(self._samples)

    @property
    def rate(self) -> int:
        """Samples a second."""
        return self._rate

    @property
    def duration(self) -> float:
        """Its length in seconds."""
        return len(self._samples) / self._rate

    def stereo(self, rate: int) -> NDArray[np.float32]:
        """The samples at another rate, shaped (N, 2)."""
        samples = self._samples
        if rate != self._rate:
            places = np.arange(max(1, round(self.duration * rate))) * (self._rate / rate)
            samples = np.column_stack([np.interp(places, np.arange(len(samples)), side) for side in samples.T])
        return np.broadcast_to(samples, (len(samples), 2)).astype(np.float32)

    def __add__(self, other: Sound) -> Sound:
        """One after the other."""
        if not isinstance(other, Sound):
            return NotImplemented
        return Sound(np.vstack([self.stereo(self._rate), other.stereo(self._rate)]), self._rate)


def _decode(path: str | os.PathLike[str]) -> tuple[NDArray[Any], int]:
    import soundfile

    data = read_bytes(path)
    try:
        with soundfile.SoundFile(io.BytesIO(data)) as file:
            if file.frames * file.channels > MAX_SAMPLES:
                raise AssetError(f"{path}: it has more than {MAX_SAMPLES:,} samples", fix="cut it into shorter sounds")
            samples, rate = file.read(file.frames, dtype="float32", always_2d=True), file.samplerate
    except soundfile.SoundFileError:
        samples = np.empty(0)
    if not samples.size or not np.isfinite(samples).all():
        raise AssetError(f"{path}: it holds no sound that can be read", fix="save it as WAV, Ogg, MP3 or FLAC")
    return samples[:, :2], rate
