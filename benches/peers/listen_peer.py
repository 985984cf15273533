"""The networks of `listen` under `transformers`: saves the posteriors of each WAV file in a folder.

It runs only the layers that the head reads, and grades nothing. It prints the CPU time after loading.
"""

import json
import sys
import time
import wave
from importlib import import_module
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from transformers import Wav2Vec2FeatureExtractor, Wav2Vec2Model, logging

EXAMPLES = Path(__file__).parents[2] / "examples"
MODEL = "facebook/wav2vec2-base-960h"


def main(folder: Path) -> None:
    logging.set_verbosity_error()
    sys.path.append(str(EXAMPLES / "training"))
    with safe_open(EXAMPLES / "data/listen/head.safetensors", "pt") as file:
        layers = json.loads(file.metadata()["layers"])
        head = import_module("head").Head(768 * len(layers)).eval()
        head.load_state_dict(
            {name: file.get_tensor(name) for name in head.state_dict()}
        )
    prepare = Wav2Vec2FeatureExtractor.from_pretrained(MODEL)
    model = Wav2Vec2Model.from_pretrained(MODEL, num_hidden_layers=max(layers)).eval()
    start = time.process_time()
    for path in folder.glob("*.wav"):
        with wave.open(str(path)) as audio:
            samples = (
                np.frombuffer(audio.readframes(audio.getnframes()), np.int16) / 32768
            )
        inputs = prepare(samples, sampling_rate=16_000, return_tensors="pt")
        with torch.inference_mode():
            states = model(**inputs, output_hidden_states=True).hidden_states
            posteriors = head(torch.cat([states[layer][0] for layer in layers], 1))
        np.save(path.with_suffix(".npy"), posteriors.numpy())
    print(time.process_time() - start)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
