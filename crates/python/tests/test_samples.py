import numpy as np
from safetensors.numpy import load_file

import lasca


def text(row):
    return bytes(row).rstrip(b"\0").decode()


def test_batches_are_the_exported_samples_and_positions_encode_as_they_do(run, program, folder):
    program("export", "samples", str(run), "--last", "30", "--output", "samples.safetensors")
    exported, start = load_file(folder / "samples.safetensors"), 0
    for batch in lasca.samples(run, batch_size=150, games=30):
        assert batch.keys() == exported.keys()
        encoded = lasca.encode([text(row) for row in batch["position"]])
        for name, tensor in [*batch.items(), *encoded.items()]:
            corner = (slice(start, start + len(tensor)), *map(slice, tensor.shape[1:]))
            np.testing.assert_array_equal(tensor, exported[name][corner], strict=True)
        start += len(batch["value"])
    assert start == len(exported["value"]) > 150


def test_the_game_ply_and_result_are_those_of_the_record(run, program):
    (batch,) = lasca.samples(run, batch_size=10**6, games=20)
    games = lasca.Game.parse(program("export", "games", str(run), "--last", "20", "--output", "-"))
    for game in games:
        number, result = int(game.tags["Event"].split()[-1]), game.result
        for index in np.flatnonzero((batch["game"] == number) & (batch["is_played"] == 1))[::-1]:
            while len(game.moves) > batch["ply"][index]:
                game.undo()
            assert text(batch["position"][index]) == game.position
            assert batch["result"][index] == (result if game.mover == "white" else 1 - result)
    from_tree = batch["is_played"] == 0
    assert from_tree.any() and not from_tree.all()
    np.testing.assert_array_equal(batch["search_value"][from_tree], batch["value"][from_tree])


def test_the_value_target_can_be_computed_again(run):
    (batch,) = lasca.samples(run, batch_size=10**6, games=20)
    value, search, regret, ply = (batch[name] for name in ("value", "search_value", "regret", "ply"))
    follows = (np.diff(ply) == 1) & (batch["is_played"][1:] == 1) & (np.diff(batch["game"]) == 0)
    kept = np.flatnonzero(follows & (regret[:-1] <= 0.05))
    error = (1 - value[kept + 1] + regret[kept] - search[kept])[:, None]
    _, (residual,), _, _ = np.linalg.lstsq(error, value[kept] - search[kept])
    assert len(kept) > 50 and residual < 1e-3
