"""Any PLAYER of the command line."""

import os
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lasca import _lasca
from lasca._lasca import Game


class Evaluation(NamedTuple):
    """A network's opinion of each position, with no search. Values are the mover's chances, from 0 to 1."""

    value: NDArray[np.float32]
    """The network's own output. A finished game has its result."""
    is_valued: NDArray[np.bool_]
    """False where there is a capture to make, since `value` is not trained there."""
    quiet_value: NDArray[np.float32]
    """The value after the best captures by both sides. Use this to judge a position."""
    policy: NDArray[np.float32]
    """A probability for each of `legal_moves()`, padded with zeros."""


class Line(NamedTuple):
    """A move, and the play expected after it."""

    moves: list[str]
    chances: float
    """The mover's share of the point."""
    plies: int | None
    """The plies to the end, if the result is forced."""


class Player:
    """A built-in network, a run, a checkpoint, a baseline or an outside engine, with any options after commas.

    `rules` and `draw_plies` apply to positions that are given as text, and default to the network's own.
    Its methods release the GIL, and any number of threads can call them at once.
    """

    def __init__(
        self, player: str | os.PathLike[str] = "builtin", rules: str | None = None, draw_plies: int | None = None
    ) -> None:
        self._native = _lasca.Player(os.fspath(player), rules, draw_plies)
        self.rules, self.draw_plies = self._native.rules

    def __repr__(self) -> str:
        return f"Player({self._native.name!r}, {self.rules!r}, {self.draw_plies})"

    def weights(self) -> dict[str, NDArray[np.float32]]:
        """A copy of its network's tensors, as `lasca export weights` writes them."""
        return self._native.weights()

    def evaluate(self, positions: Sequence[Game | str]) -> Evaluation:
        """Asks its network, in the integers that it plays with."""
        return Evaluation(*self._native.evaluate(_as_list(positions)))

    def search(
        self,
        positions: Sequence[Game | str],
        *,
        nodes: int | None = None,
        movetime: int | None = None,
        depth: int | None = None,
        lines: int = 1,
    ) -> list[list[Line]]:
        """Each position's best lines, best first, or none if the game is over there.

        `movetime` is in milliseconds. A player's own limits replace these, and with neither it takes 10,000 nodes.
        """
        if lines < 1:
            raise ValueError("lines must be at least 1")
        found = self._native.search(_as_list(positions), (nodes, movetime, depth), lines)
        return [[Line(*line) for line in best] for best in found]

    def choose(
        self,
        game: Game | str,
        *,
        nodes: int | None = None,
        movetime: int | None = None,
        depth: int | None = None,
        seed: int | None = None,
    ) -> str:
        """The move that it plays, within the same limits as `search`. `seed` fixes a level's or `random`'s chance."""
        return self._native.choose(game, (nodes, movetime, depth), seed)


def _as_list(positions: Sequence[Game | str]) -> Sequence[Game | str]:
    if isinstance(positions, str | Game):
        raise TypeError("give a list of positions or games, even for one")
    return positions
