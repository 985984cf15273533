"""Other voices, rooms and microphones, made from the ones that we have."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator
from scipy.signal import butter, fftconvolve, resample_poly, sosfilt

from recordings import RATE, Samples


def noise(length: int, rng: Generator) -> Samples:
    """Noise of unit power, from white to brown."""
    spectrum = np.fft.rfft(rng.standard_normal(length))
    shaped = np.fft.irfft(
        spectrum / (10 + np.arange(len(spectrum))) ** rng.random(), length
    )
    return np.asarray(shaped / shaped.std(), np.float32)


def padded(samples: Samples, rng: Generator) -> Samples:
    """With up to half a second of silence on each side."""
    return np.pad(
        samples, (rng.uniform(-0.1, 0.5, 2).clip(0) * RATE).astype(int).tolist()
    )


def distorted(samples: Samples, rng: Generator) -> Samples:
    """At another speed and pitch, and by chance with an echo, a narrow band and noise."""
    out = resample_poly(samples, int(rng.integers(35, 46)), 40)
    if rng.random() < 0.3:
        time = np.arange(RATE // 2) / RATE
        echo = rng.standard_normal(len(time)) * 10 ** (
            -3 * time / rng.uniform(0.15, 0.6)
        )
        echo *= rng.uniform(0.2, 0.8) / np.linalg.norm(echo)
        echo[0] = 1
        out = fftconvolve(out, echo)[: len(out)]
    if rng.random() < 0.25:
        band = [rng.uniform(50, 300), rng.uniform(3400, 7000)]
        out = sosfilt(butter(6, band, "bandpass", fs=RATE, output="sos"), out)
    if rng.random() < 0.75:
        out = out + noise(len(out), rng) * out.std() * 10 ** (-rng.uniform(10, 45) / 20)
    return np.asarray(out, np.float32)
