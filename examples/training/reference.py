"""Saves what PyTorch computes for the shipped recording, which a test holds the Rust networks to."""

from __future__ import annotations

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from transformers import Wav2Vec2FeatureExtractor, Wav2Vec2Model

from head import Head
from recordings import RATE, read
from states import LAYERS, MODEL

# Of the states and of the head's output, every so many values are kept. Both are prime.
STATE_STEP, POSTERIOR_STEP = 1999, 23


def thinned(values: Tensor, step: int) -> dict[str, object]:
    kept = [round(own, 5) for own in values.flatten()[::step].tolist()]
    return {"count": values.numel(), "step": step, "values": kept}


def save(shipped: Path) -> None:
    prepare = Wav2Vec2FeatureExtractor.from_pretrained(MODEL)
    inputs = prepare(
        read(shipped / "learner.wav"), sampling_rate=RATE, return_tensors="pt"
    )
    weights = load_file(shipped / "head.safetensors")
    head = Head(weights["mix.weight"].shape[1]).eval()
    head.load_state_dict({name: weights[name] for name in head.state_dict()})
    with torch.no_grad():
        states = Wav2Vec2Model.from_pretrained(MODEL)(
            **inputs, output_hidden_states=True
        ).hidden_states
        chosen = torch.cat([states[layer][0] for layer in LAYERS], 1)
        posteriors = head(chosen)
    impressions = (
        chosen @ weights["impression.weight"].float().T + weights["impression.bias"]
    )
    reference = {
        "hidden_states": [thinned(own, STATE_STEP) for own in states],
        "posteriors": thinned(posteriors, POSTERIOR_STEP),
        "impressions": thinned(impressions, POSTERIOR_STEP),
    }
    (shipped / "reference.json").write_text(json.dumps(reference) + "\n")
