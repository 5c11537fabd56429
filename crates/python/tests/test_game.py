import copy
import pickle

import pytest

import lasca


def perft(game, depth):
    if depth == 0:
        return 1
    total = 0
    for move in game.legal_moves():
        game.play(move)
        total += perft(game, depth - 1)
        game.undo()
    return total


def test_the_moves_are_those_of_the_program(program):
    for position, rules in [("startpos", "classic"), ("e3W d2bb b4bb d4bbbb f4bb d6b", "rejump")]:
        expected = int(program("perft", "--depth", "4", "--position", position, "--rules", rules))
        assert perft(lasca.Game(position, rules), 4) == expected


def test_a_record_keeps_its_tags_until_it_is_changed_and_survives_pickling(tmp_path):
    (tmp_path / "game.txt").write_bytes('[Site "Köln"]\r\n1. 9-13 {gut} 17-13-9 0-1\r\n'.encode("cp1252"))
    (game,) = lasca.Game.read(tmp_path / "game.txt")
    assert (game.moves, game.mover, game.result, game.tags["Site"]) == (["c3-d4", "e5xc3"], "white", 0, "Köln")
    assert "{gut}" in pickle.loads(pickle.dumps(game)).record()
    assert game.undo() == "e5xc3"
    assert game.result is None
    assert copy.deepcopy(game) == game


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: lasca.Game("c4w"), ValueError),
        (lambda: lasca.Game(rules="chess"), ValueError),
        (lambda: lasca.Game(draw_plies=-1), OverflowError),
        (lambda: lasca.Game().play("c3-c4"), ValueError),
        (lambda: lasca.Game().play(3), TypeError),
        (lambda: lasca.Game().undo(), IndexError),
        (lambda: lasca.Game.parse(""), ValueError),
        (lambda: lasca.Game.read("nowhere.txt"), FileNotFoundError),
        (lambda: lasca.encode([None]), TypeError),
        (lambda: lasca.encode([lasca.Game(), lasca.Game(rules="rejump")]), ValueError),
        (lambda: lasca.Player("nobody"), ValueError),
        (lambda: lasca.Player("random").evaluate(["startpos"]), ValueError),
        (lambda: lasca.Player("alphabeta").weights(), ValueError),
        (lambda: lasca.Player("random").search(["startpos"]), ValueError),
        (lambda: lasca.Player("alphabeta").search("startpos"), TypeError),
        (lambda: lasca.Player("alphabeta").search(["startpos"], nodes=0), ValueError),
        (lambda: lasca.Player("alphabeta").search(["startpos"], movetime=2**63), ValueError),
        (lambda: lasca.Player("alphabeta").choose("a1w b2b c3b w"), ValueError),
        (lambda: lasca.VectorEnv(0), ValueError),
        (lambda: lasca.VectorEnv(10**12), ValueError),
        (lambda: lasca.VectorEnv(1, "a1w b2b c3b w"), ValueError),
        (lambda: lasca.VectorEnv(2).step([0.5, 1]), TypeError),
        (lambda: lasca.VectorEnv(2).step([1]), ValueError),
        (lambda: lasca.VectorEnv(1).step([-1]), ValueError),
        (lambda: lasca.env().step(124), ValueError),
        (lambda: lasca.samples("nowhere"), ValueError),
        (lambda: lasca.match("random", "random", pairs=0), ValueError),
        (lambda: lasca.match(3), TypeError),
        (lambda: lasca.match(lambda game: "a1-g7", "random"), ValueError),
        (lambda: lasca.match(lambda game: None), TypeError),
        (lambda: lasca.match(lambda game: 1 / 0), ZeroDivisionError),
        (lambda: lasca.match("builtin-rejump", lasca.Player(rules="classic")), ValueError),
    ],
)
def test_a_bad_argument_raises_an_ordinary_exception(call, error):
    with pytest.raises(error):
        call()
