"""The environments. An action is one hop, so a multiple capture is several turns of one player."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lasca import _lasca
from lasca._lasca import Game

if TYPE_CHECKING:
    from lasca._aec import LascaEnv

ACTIONS = 124
OBSERVATION_SHAPE = (25, 24)


class Step(NamedTuple):
    """An entry for each game. The first three are of the side to act next, and the rest of the action just taken."""

    observation: NDArray[np.int8]
    action_mask: NDArray[np.int8]
    player: NDArray[np.int8]
    """0 for White and 1 for Black."""
    reward: NDArray[np.float32]
    """For the side that acted: 1 if it has won, and otherwise 0. No move loses at once."""
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    """Whether the game was cut off at 600 plies."""


class VectorEnv:
    """Many games, stepped in one call on one core, without the GIL. A game that ends starts again in the same step."""

    def __init__(
        self, games: int, position: str = "startpos", rules: str = "classic", draw_plies: int | None = None
    ) -> None:
        self._native = _lasca.VectorEnv(games, Game(position, rules, draw_plies))
        self.num_envs = games

    def reset(self) -> Step:
        """Starts every game again."""
        return Step(*self._native.reset())

    def step(self, actions: ArrayLike) -> Step:
        """Takes an action in every game. If any is not legal, it raises `ValueError` and no game changes."""
        actions = np.asarray(actions)
        if actions.ndim != 1 or actions.dtype.kind not in "iu":
            raise TypeError(f"actions must be {self.num_envs} integers, not {actions.dtype} of shape {actions.shape}")
        return Step(*self._native.step(actions.astype(np.int64, copy=False)))


def env(
    position: str = "startpos", rules: str = "classic", draw_plies: int | None = None, render_mode: str | None = None
) -> "LascaEnv":
    """One game as a PettingZoo AEC environment, whose agents are "white" and "black"."""
    # PettingZoo is slow to import, and nothing else needs it.
    from lasca._aec import LascaEnv

    return LascaEnv(Game(position, rules, draw_plies), render_mode)
