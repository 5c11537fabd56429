"""Matches and ratings, with the statistics of `lasca bench`."""

import operator
import os
from collections.abc import Callable
from typing import NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from lasca import _lasca
from lasca._lasca import Game, HopGame
from lasca._player import Player

Agent = Callable[[Game], str]
"""Is given a copy of the game, and returns a legal move. It is not asked when there is only one."""


class MatchResult(NamedTuple):
    """From the first side's point of view."""

    wins: int
    draws: int
    losses: int
    score: float
    """Its share of the points."""
    elo: float
    """Its lead over the opponent, or with no opponent, its rating on the ladder."""
    elo_low: float
    elo_high: float
    """The ends of the 95% interval, over pairs of games."""
    forfeits: list[str]
    """Against an opponent, the reason for each game that an outside engine forfeited."""


def match(
    agent: Agent | Player | str | os.PathLike[str],
    opponent: Agent | Player | str | os.PathLike[str] | None = None,
    *,
    pairs: int = 100,
    nodes: int | None = None,
    movetime: int | None = None,
    rules: str | None = None,
    draw_plies: int | None = None,
    seed: int = 1,
) -> MatchResult:
    """Plays each of `pairs` balanced openings twice, with the colours swapped. With no opponent, it climbs the ladder.

    A PLAYER with no limit of its own gets `nodes` or `movetime`, or else the ladder's 256 nodes. A function is not
    timed. It is called on this thread, one game at a time, and whatever it raises ends the match and is raised here.
    The rules default to those that the players were trained under or given.
    """
    sides = (_as_side(agent), None if opponent is None else _as_side(opponent))
    (wins, draws, losses), score, (elo, low, high), forfeits = _lasca.play_match(
        sides, pairs, (nodes, movetime), (rules, draw_plies), seed
    )
    return MatchResult(wins, draws, losses, score, elo, low, high, forfeits)


def hop_agent(policy: Callable[[NDArray[np.int8], NDArray[np.int8]], SupportsIndex]) -> Agent:
    """An agent for `match`, from a function of an environment's observation and action mask that gives an action."""

    def choose(game: Game) -> str:
        hops, move = HopGame(game), None
        while move is None:
            move = hops.step(operator.index(policy(*hops.observe(hops.player))))
        return move

    return choose


def _as_side(side: Agent | Player | str | os.PathLike[str]) -> Agent | _lasca.Player:
    if isinstance(side, Player):
        return side._native
    return side if callable(side) else Player(side)._native
