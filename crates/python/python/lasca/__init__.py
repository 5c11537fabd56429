"""Lasca, Emanuel Lasker's stacking draughts: the rules, players, environments, samples and matches."""

from lasca._lasca import Game, encode
from lasca._match import Agent, MatchResult, hop_agent, match
from lasca._player import Evaluation, Line, Player
from lasca._samples import samples
from lasca._vector import ACTIONS, OBSERVATION_SHAPE, Step, VectorEnv, env

__all__ = [
    "ACTIONS",
    "OBSERVATION_SHAPE",
    "Agent",
    "Evaluation",
    "Game",
    "Line",
    "MatchResult",
    "Player",
    "Step",
    "VectorEnv",
    "encode",
    "env",
    "hop_agent",
    "match",
    "samples",
]
