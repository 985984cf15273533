"""Write reference.json: a test signal, and what librosa and Praat find in it.

Run with librosa, praat-parselmouth and SciPy installed.
"""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

import librosa
import numpy as np
from numpy.typing import NDArray
from parselmouth import Sound
from parselmouth.praat import call
from scipy import signal

Array = NDArray[Any]


def speech() -> Array:
    """Pulses through three resonances, then a hiss, as 16-bit integers."""
    voice = np.zeros(2400)
    voice[:1600:123] = 1
    for hz in (600, 1400, 2600):
        pole = 0.97 * np.exp(2j * np.pi * hz / 16000)
        voice = signal.lfilter([1], np.poly([pole, pole.conjugate()]).real, voice)
    hiss = np.random.default_rng(0).normal(size=2400) * np.repeat([30, 30, 900], 800)
    samples: Array = np.round(12000 * voice / abs(voice).max() + hiss).astype(int)
    return samples


def mfcc(x: Array, rate: int, frame: int, fft: int, **params: Any) -> dict[str, Any]:
    # librosa centres the window in the transform; the padding undoes that.
    left = (fft - frame) // 2
    mel = librosa.feature.melspectrogram(
        y=np.pad(x, (left, fft - frame - left)),
        sr=rate,
        n_fft=fft,
        win_length=frame,
        hop_length=rate // 100,
        window=params["window"],
        center=False,
        n_mels=params["filters"],
        fmin=params["low_hz"],
        fmax=params["high_hz"],
        htk=params["scale"] == "htk",
    )
    decibels = librosa.power_to_db(mel, top_db=None)
    values = librosa.feature.mfcc(S=decibels, n_mfcc=params["coefficients"])
    params["framing"] = framing(params.pop("window"))
    params["fft_length"] = fft
    return {"rate": rate, "params": params, "values": values.T.round(4).tolist()}


def framing(window: str, frame_s: float = 0.025) -> dict[str, Any]:
    return {"frame_s": frame_s, "hop_s": 0.01, "window": window}


def lpc(x: Array, order: int, window: str, hz: float | None) -> dict[str, Any]:
    if hz is not None:
        x = signal.lfilter([1, -np.exp(-2 * np.pi * hz / 16000)], [1], x)
    frames = librosa.util.frame(x, frame_length=400, hop_length=160, axis=0)
    frames = frames - frames.mean(axis=1, keepdims=True)
    tapered = frames * signal.get_window(window, 400)
    # Between zeros, librosa's Burg method equals the autocorrelation method.
    padded = np.pad(tapered, ((0, 0), (order + 1, order + 1)))
    values = np.array([librosa.lpc(frame, order=order) for frame in padded])
    params = {"framing": framing(window), "order": order, "pre_emphasis_hz": hz}
    return {"rate": 16000, "params": params, "values": values.round(6).tolist()}


def praat_lpc(x: Array) -> dict[str, Any]:
    # One more sample keeps Praat's frame starts off rounding ties.
    sound = Sound(np.append(x, 0), 16000)
    fitted = call(sound, "To LPC (autocorrelation)", 16, 0.025, 0.01, 50)
    values = call(fitted, "Down to Matrix (lpc)").values.T
    values = np.pad(values, ((0, 0), (1, 0)), constant_values=1)
    params = {"framing": framing("gaussian", 0.05), "order": 16, "pre_emphasis_hz": 50}
    return {"rate": 16000, "params": params, "values": values.round(6).tolist()}


def main() -> None:
    samples = speech()
    x = samples / 32768
    usual = {"window": "hann", "filters": 40, "coefficients": 13, "scale": "slaney"}
    usual |= {"low_hz": 0, "high_hz": 8000}
    htk = {"window": "hamming", "filters": 23, "coefficients": 20, "scale": "htk"}
    htk |= {"low_hz": 20, "high_hz": 3800}
    filters = [lpc(x, 16, "hann", 50), lpc(x, 10, "hamming", None)]
    filters.append(lpc(x, 40, "hann", 50))
    hz = [0, 600, 1000, 2600, 8000]
    responses = [signal.freqz(1, a, hz, fs=16000)[1] for a in filters[0]["values"]]
    reference = {
        "librosa": version("librosa"),
        "samples": samples.tolist(),
        "mfcc": [
            mfcc(x, 16000, 400, 512, **usual),
            mfcc(x, 44100, 1103, 2048, **usual),
            mfcc(x, 48000, 1200, 2048, **usual),
            mfcc(x, 8000, 200, 256, **htk),
            mfcc(x, 16000, 400, 401, **htk),
        ],
        "lpc": filters,
        "praat_lpc": [praat_lpc(x)],
        "spectra_hz": hz,
        "spectra": (20 * np.log10(np.abs(responses))).round(4).tolist(),
    }
    text = json.dumps(reference, separators=(",", ":"))
    Path(__file__).with_suffix(".json").write_text(text + "\n")


if __name__ == "__main__":
    main()
