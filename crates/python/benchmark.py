"""Times the package. With `open_spiel` or `pgx` installed, it times their environments in the same way.

Run it on one core: taskset -c 0 python crates/python/benchmark.py [RUN]
"""

import importlib.util
import random
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import lasca

GAMES = 1024
SECONDS = 2
MANY = 100_000


def report(name: str, step: Callable[[], tuple[int, float]]) -> None:
    """`step` returns the steps that it made and their seconds, which leave out the choosing of actions."""
    step()
    steps, seconds, until = 0, 0.0, time.perf_counter() + SECONDS
    while time.perf_counter() < until:
        made, took = step()
        steps, seconds = steps + made, seconds + took
    print(f"{name}: {steps / seconds:,.0f} steps a second")


def timed(call: Callable[[], Any]) -> tuple[Any, float]:
    began = time.perf_counter()
    return call(), time.perf_counter() - began


def random_actions(masks: Any) -> Any:
    return (np.random.random(masks.shape) * masks).argmax(axis=1)


def time_lasca() -> None:
    env = lasca.VectorEnv(GAMES)
    last = env.reset()

    def step() -> tuple[int, float]:
        nonlocal last
        actions = random_actions(last.action_mask)
        last, took = timed(lambda: env.step(actions))
        return GAMES, took

    report("lasca.VectorEnv", step)


def time_open_spiel() -> None:
    """Its quickest way: one buffer for every observation, and legal actions as a list in place of a mask."""
    game = importlib.import_module("pyspiel").load_game("checkers")
    observation = importlib.import_module("open_spiel.python.observation").make_observation(game)
    states = [game.new_initial_state() for _ in range(GAMES)]
    legal = [state.legal_actions() for state in states]

    def advance(actions: list[int]) -> None:
        for index, action in enumerate(actions):
            states[index].apply_action(action)
            if states[index].is_terminal():
                states[index] = game.new_initial_state()
            observation.set_from(states[index], states[index].current_player())
            legal[index] = states[index].legal_actions()

    def step() -> tuple[int, float]:
        actions = [random.choice(own) for own in legal]
        return GAMES, timed(lambda: advance(actions))[1]

    report("OpenSpiel checkers", step)


def time_pgx(name: str) -> None:
    jax, env = importlib.import_module("jax"), importlib.import_module("pgx").make(name)
    auto_reset = importlib.import_module("pgx.experimental").auto_reset
    keys = jax.random.split(jax.random.PRNGKey(1), GAMES)
    advance, last = jax.jit(jax.vmap(auto_reset(env.step, env.init))), jax.vmap(env.init)(keys)

    def step() -> tuple[int, float]:
        nonlocal last
        actions = jax.numpy.asarray(random_actions(np.asarray(last.legal_action_mask)))
        last, took = timed(lambda: jax.block_until_ready(advance(last, actions, keys)))
        return GAMES, took

    report(f"pgx {name}", step)


def time_calls(run: str | None) -> None:
    games: list[lasca.Game] = []
    game, player = lasca.Game(), lasca.Player()
    while len(games) < MANY:
        game.play(random.choice(game.legal_moves()))
        game = game if game.result is None else lasca.Game()
        games.append(lasca.Game(game.position))
    texts = [game.position for game in games]
    calls: dict[str, Callable[[int], Any]] = {
        "Game": lambda count: [lasca.Game(text) for text in texts[:count]],
        "legal_moves": lambda count: [game.legal_moves() for game in games[:count]],
        "encode": lambda count: lasca.encode(texts[:count]),
        "evaluate": lambda count: player.evaluate(texts[:count]),
        "search, 100 nodes": lambda count: player.search(texts[:count], nodes=100),
    }
    if run:
        calls["samples"] = lambda count: next(lasca.samples(run, batch_size=count))
    for name, call in calls.items():
        one, many = min(timed(partial(call, 1))[1] for _ in range(5)), timed(partial(call, MANY))[1]
        print(f"{name}: {1e6 * one:,.0f} µs for one, {many:.2f} s for {MANY:,}")


if __name__ == "__main__":
    time_lasca()
    if importlib.util.find_spec("pyspiel"):
        time_open_spiel()
    if importlib.util.find_spec("pgx"):
        for other in ("gardner_chess", "animal_shogi", "othello"):
            time_pgx(other)
    time_calls(sys.argv[1] if len(sys.argv) > 1 else None)
