import json
import signal
import threading
import time

import numpy as np
import pytest

import lasca

POSITIONS = ["startpos", "c3w e3w d4b a7b g7b w 0", "c3W e3w c5b e7b w 0", "a1w b2b c3b w 0"]


def test_evaluations_agree_with_the_programs_floats(program):
    found = lasca.Player().evaluate(POSITIONS)
    for index, position in enumerate(POSITIONS):
        line = json.loads(program("eval", "--position", position))
        policy = [line["policy"][move] for move in lasca.Game(position).legal_moves()]
        own = [found.value[index], found.quiet_value[index], *found.policy[index, : len(policy)]]
        np.testing.assert_allclose(own, [line["value"], line["quiet_value"], *policy], atol=0.02)
        assert found.is_valued[index] == line["is_valued"]
    assert lasca.Player().evaluate([]).policy.shape == (0, 0)


def test_a_search_does_not_depend_on_its_batch_and_finds_a_forced_win():
    player = lasca.Player("builtin,nodes=5000")
    found = player.search([*POSITIONS, "c1w g1w c3W a3b"], lines=2)
    assert found[2] == player.search([POSITIONS[2]], lines=2)[0]
    assert [len(lines) for lines in found] == [2, 2, 2, 0, 2]
    assert found[4][0] == (["c3-b2"], 1, 1)
    assert lasca.Player("random").choose("startpos", seed=1) in lasca.Game().legal_moves()


@pytest.mark.parametrize(
    "endless",
    [
        lambda: lasca.Player("alphabeta").search(["startpos"], nodes=10**12),
        lambda: lasca.match("alphabeta", "alphabeta", nodes=10**12),
    ],
)
def test_other_threads_run_during_a_search_and_ctrl_c_ends_it(endless):
    def interrupt():
        time.sleep(0.2)
        signal.raise_signal(signal.SIGINT)

    # A shell starts its background jobs with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        endless()


def test_a_function_that_plays_as_a_player_does_gets_the_programs_result(program):
    expected = json.loads(program("bench", "alphabeta,depth=1", "random", "--pairs", "20", "--json"))["matches"][0]
    assert lasca.match("alphabeta,depth=1", "random", pairs=20).elo == expected["elo"]
    threads = set()

    def first_move(game):
        threads.add(threading.current_thread())
        return game.legal_moves()[0]

    level = lasca.match(first_move, lasca.hop_agent(lambda _, mask: mask.argmax()), pairs=5)
    assert (level.wins + level.draws + level.losses, threads) == (10, {threading.current_thread()})
    assert lasca.match(first_move, first_move, pairs=5).score == 0.5


def test_a_rung_is_rated_near_its_place_on_the_ladder():
    rated = lasca.match("alphabeta,nodes=512", pairs=80)
    assert rated.elo_low - 50 < 1575 < rated.elo_high + 50
    assert rated.elo_high - rated.elo_low < 200
