"""Trains a linear policy by self-play with REINFORCE, in a few seconds, and rates it.

python reinforce.py [ROUNDS]
"""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

import lasca

Array = NDArray[Any]

GAMES, STEPS, RATE = 256, 128, 30.0
COMMANDERS = np.array([-2, -1, 0, 1, 2], np.int8)


def features(observation: Array) -> Array:
    """For each square, which kind of counter is on top."""
    return np.asarray(observation[..., :1] == COMMANDERS, np.float32).reshape(*observation.shape[:-2], -1)


def probabilities(weights: Array, inputs: Array, mask: Array) -> Array:
    logits = np.where(mask, inputs @ weights, -np.inf)
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def train(rounds: int) -> Array:
    rng, env = np.random.default_rng(1), lasca.VectorEnv(GAMES)
    weights, step = np.zeros((25 * len(COMMANDERS), lasca.ACTIONS), np.float32), env.reset()
    for _ in range(rounds):
        history = []
        for _ in range(STEPS):
            inputs, actor = features(step.observation), step.player
            policy = probabilities(weights, inputs, step.action_mask)
            actions = (policy / rng.standard_exponential(policy.shape, np.float32).clip(1e-9)).argmax(axis=1)
            step = env.step(actions)
            # The gradient of an action's log-probability, with respect to the logits.
            history.append((inputs, np.eye(lasca.ACTIONS, dtype=np.float32)[actions] - policy, 1 - 2 * actor, step))
        # Going back, each action gets its game's result. A game that has not ended counts as level.
        whites_result = np.zeros(GAMES, np.float32)
        for inputs, gradient, sign, after in reversed(history):
            whites_result = np.where(after.terminated | after.truncated, sign * after.reward, whites_result)
            weights += RATE / (GAMES * STEPS) * inputs.T @ (gradient * (sign * whites_result)[:, None])
    return weights


def main(rounds: int = 50) -> None:
    weights = train(rounds)
    agent = lasca.hop_agent(lambda observation, mask: probabilities(weights, features(observation), mask).argmax())
    print(f"score against random: {lasca.match(agent, 'random', pairs=200).score:.1%}")
    rated = lasca.match(agent, pairs=200)
    print(f"on the ladder: {rated.elo:.0f} Elo, from {rated.elo_low:.0f} to {rated.elo_high:.0f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
