"""The PettingZoo environment."""

import operator
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from lasca._lasca import Game, HopGame
from lasca._vector import ACTIONS, OBSERVATION_SHAPE

Observation = dict[str, NDArray[np.int8]]


class LascaEnv(AECEnv[str, Any, Any]):
    """The winner gets 1 and the loser -1. `game` has the whole moves so far."""

    metadata = {"name": "lasca_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(self, start: Game, render_mode: str | None) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        if start.result is not None:
            raise ValueError("the game is over in that position")
        if render_mode not in (None, "ansi"):
            raise ValueError('render_mode must be None or "ansi"')
        self._start, self.render_mode = start, render_mode
        self.possible_agents = ["white", "black"]
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in self.possible_agents}
        self.observation_spaces = {agent: _observation_space() for agent in self.possible_agents}
        self.reset()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """The game has no chance in it, so the seed changes nothing."""
        self.game, self._hops = self._start.copy(), HopGame(self._start)
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.game.mover
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> Observation:
        observation, action_mask = self._hops.observe(self.possible_agents.index(agent))
        return {"observation": observation, "action_mask": action_mask}

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise ValueError("the game is over; call reset")
        if self._hops.is_over:
            return self._was_dead_step(action)
        if action is None:
            raise ValueError("the action can be None only once the game is over")
        if move := self._hops.step(operator.index(action)):
            self.game.play(move)
        self.agent_selection = self.game.mover
        if (result := self.game.result) is not None:
            self.rewards = {"white": 2 * result - 1, "black": 1 - 2 * result}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        elif self._hops.is_over:
            self.truncations = dict.fromkeys(self.agents, True)

    def render(self) -> str:
        """The position as text, before any capture that is under way."""
        return self.game.position

    def close(self) -> None:
        """There is nothing to release."""


def _observation_space() -> spaces.Dict:
    low, high = np.full(OBSERVATION_SHAPE, -2, np.int8), np.full(OBSERVATION_SHAPE, 2, np.int8)
    low[:, -2:], high[:, -2:] = 0, (1, 127)
    observation, action_mask = spaces.Box(low, high, dtype=np.int8), spaces.Box(0, 1, (ACTIONS,), np.int8)
    return spaces.Dict({"observation": observation, "action_mask": action_mask})
