"""Runs a sparse or patterns network in numpy, fits its last layer to samples, saves it and plays it.

python round_trip.py runs/default fitted.safetensors
"""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file

import lasca

Array = NDArray[Any]
Tensors = dict[str, Array]

GROUP = 64
HOP_DECAY = 0.75


def sum_rows(table: Array, rows: Array) -> Array:
    """Adds up a table's rows along the last axis of `rows`, in which -1 is padding."""
    padded = np.vstack([table, np.zeros_like(table[:1])])
    return np.asarray(sum(padded[rows[..., place]] for place in range(rows.shape[-1])))


def activations(weights: Tensors, samples: Tensors) -> Array:
    """The trunk: the sums of both views, clipped, and multiplied pairwise in each group."""
    sums = sum_rows(weights["input.weight"], samples["features"])
    if "patterns.weight" in weights:
        sums[..., :GROUP] += sum_rows(weights["patterns.weight"], samples["patterns"])
    halves = sums.clip(0, 1).reshape(len(sums), -1, 2, GROUP // 2)
    return np.asarray(halves.prod(axis=2).reshape(len(sums), -1))


def hidden_units(weights: Tensors, trunk: Array) -> Array:
    """The value head's rectified layer."""
    return np.asarray(np.maximum(trunk @ weights["hidden.weight"] + weights["hidden.bias"], 0))


def value(weights: Tensors, hidden: Array) -> Array:
    """The mover's chances, from 0 to 1."""
    log_odds = hidden @ weights["value.weight"] + weights["value.bias"]
    return np.asarray(1 / (1 + np.exp(-log_odds[:, 0])))


def policy(weights: Tensors, trunk: Array, move_slots: Array) -> Array:
    """A probability for each legal move. A move's logit is a weighted sum over its hops."""
    slot_logits = trunk @ weights["policy.weight"] + weights["policy.bias"]
    hops = np.take_along_axis(slot_logits[:, None, :], move_slots, axis=2) * (move_slots >= 0)
    logits = hops @ HOP_DECAY ** np.arange(move_slots.shape[2])
    odds = np.exp(logits - logits.max(axis=1, keepdims=True)) * (move_slots[:, :, 0] >= 0)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def value_loss(chances: Array, target: Array) -> float:
    """The mean cross-entropy, in nats."""
    chances = chances.astype(np.float64).clip(1e-9, 1 - 1e-9)
    return float(-np.mean(target * np.log(chances) + (1 - target) * np.log(1 - chances)))


def fit_last_layer(weights: Tensors, hidden: Array, target: Array, steps: int = 200) -> None:
    """Gradient descent on the value loss, at a rate at which it cannot rise."""
    rate = 4 / (np.mean(np.sum(hidden**2, axis=1)) + 1)
    for _ in range(steps):
        error = value(weights, hidden) - target
        weights["value.weight"] -= rate * (hidden.T @ error)[:, None] / len(error)
        weights["value.bias"] -= rate * error.mean()


def main(run: str, output_path: str) -> None:
    """Prints the value loss before and after the fit, and how the result plays against the run's best."""
    player = lasca.Player(run)
    weights, samples = player.weights(), next(lasca.samples(run, batch_size=20_000))
    is_valued = samples["is_valued"] == 1
    hidden = hidden_units(weights, activations(weights, samples))[is_valued]
    target = samples["value"][is_valued]

    before = value_loss(value(weights, hidden), target)
    fit_last_layer(weights, hidden, target)
    print(f"value loss: {before:.5f} -> {value_loss(value(weights, hidden), target):.5f}")
    save_file(weights, output_path, {"rules": player.rules, "draw_plies": str(player.draw_plies)})
    played = lasca.match(output_path, player)
    print(f"against the run's best: {played.elo:+.0f} Elo, from {played.elo_low:+.0f} to {played.elo_high:+.0f}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
