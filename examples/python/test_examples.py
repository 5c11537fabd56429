"""Holds the examples, and the definitions in docs/python.md, to the real program."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

import round_trip

HERE = Path(__file__).resolve().parent
PROGRAM = os.environ.get("LASCA", HERE.parents[1] / "target/release/lasca")
CENTRES = [4, 5, 6, 8, 9, 11, 12, 13, 15, 16, 18, 19, 20]
DIRECTIONS = [(-1, 1), (1, 1), (-1, -1), (1, -1)]
SQUARES = [(2 * index % 7, 2 * index // 7) for index in range(25)]


def text(row):
    return bytes(row).rstrip(b"\0").decode()


def seen(name, mover, is_mirrored=False):
    file, rank = ord(name[0]) - ord("a"), int(name[1]) - 1
    file, rank = (file, rank) if mover == "w" else (6 - file, 6 - rank)
    return (6 - file if is_mirrored else file, rank)


def documented_inputs(position, is_mirrored):
    """The features and patterns of a position, worked out from the manual alone."""
    *columns, mover, quiet = position.split()
    rows, owners, states = [1950], {}, {}
    for column in columns:
        at, counters = seen(column, mover, is_mirrored), column[2:]
        other = int(counters[0].lower() != mover)
        guards = counters.lower().count(counters[0].lower())
        prisoners, officer = len(counters) - guards, int(counters[0].isupper())
        own = {6 * officer + min(guards, 6) - 1}
        own |= {12 + 6 * (min(guards, 3) - 1) + min(prisoners, 6) - 1} if prisoners else set()
        own |= {30 + min(n, 2) for n, it in enumerate(counters[1:guards]) if it.isupper()}
        own |= {33 + 3 * (guards > 1) + min(n, 2) for n, it in enumerate(counters[guards:]) if it.isupper()}
        rows += [78 * SQUARES.index(at) + 39 * other + row for row in own]
        owners[at] = 1 + other
        states[at] = 1 + 6 * other + 3 * officer + (1 if guards > 1 else 2 if prisoners else 0)
    if (left := 60 - int(quiet)) < 48:
        rows.append(1951 + left // 4)
    for number, (file, rank) in enumerate(SQUARES[index] for index in CENTRES):
        arms = [(-1, -1), (1, -1), (0, 0), (-1, 1), (1, 1)]
        digits = "".join(str(owners.get((file + x, rank + y), 0)) for x, y in arms)
        rows.append(1963 + 243 * number + int(digits, 3))
    patterns = []
    for number, (file, rank) in enumerate(at for at in SQUARES if max(at) < 5):
        for mirror in (0, 1):
            line = [(6 - file - n if mirror else file + n, rank + n) for n in range(3)]
            patterns.append(4394 * number + mirror + 2 * sum(13**n * states.get(at, 0) for n, at in enumerate(line)))
    return sorted(rows), sorted(patterns)


def documented_slots(move, mover):
    hops = [
        ((file, rank), (file + far * x, rank + far * y))
        for file, rank in SQUARES
        for x, y in DIRECTIONS
        for far in (1, 2)
        if (file + far * x, rank + far * y) in SQUARES
    ]
    squares = [seen(move[start:], mover) for start in range(0, len(move), 3)]
    return [hops.index(hop) for hop in zip(squares, squares[1:], strict=False)]


class RoundTrip(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.lasca("train --config smoke --generations 3 --set network.family=patterns --set network.width=256")
        cls.lasca("export weights runs/default@3 --output net.safetensors")
        cls.lasca("export samples runs/default --last 60 --output samples.safetensors")
        cls.samples = load_file(cls.folder / "samples.safetensors")
        cls.positions = [text(row) for row in cls.samples["position"]]
        (cls.folder / "positions.txt").write_text("\n".join(cls.positions[:300]))

    @classmethod
    def lasca(cls, arguments, check=True):
        return subprocess.run(
            [PROGRAM, *arguments.split()], cwd=cls.folder, check=check, capture_output=True, text=True
        )

    def assert_agrees_with_eval(self, name):
        weights, samples = load_file(self.folder / name), {key: it[:300] for key, it in self.samples.items()}
        trunk = round_trip.activations(weights, samples)
        values = round_trip.value(weights, round_trip.hidden_units(weights, trunk))
        policies = round_trip.policy(weights, trunk, samples["move_slots"])
        lines = self.lasca(f"eval --player {name} positions.txt").stdout.splitlines()
        for line, value, policy, moves in zip(map(json.loads, lines), values, policies, samples["moves"], strict=True):
            expected = [line["policy"][move] for move in text(moves).split()]
            np.testing.assert_allclose([value, *policy[: len(expected)]], [line["value"], *expected], atol=1e-5)
        self.assertGreater(values.std(), 0.01)

    def test_the_forward_pass_agrees_with_eval(self):
        self.assert_agrees_with_eval("net.safetensors")

    def test_the_example_lowers_the_loss_and_its_weights_come_back(self):
        command = [sys.executable, HERE / "round_trip.py", "runs/default", "new.safetensors"]
        words = subprocess.run(command, cwd=self.folder, check=True, capture_output=True, text=True).stdout.split()
        self.assertLess(float(words[4]), float(words[2]))
        self.assert_agrees_with_eval("new.safetensors")

    def test_weights_saved_with_no_metadata_play_the_same_games(self):
        save_file(load_file(self.folder / "net.safetensors"), self.folder / "bare.safetensors")
        for player, games in [("runs/default@3", "a.txt"), ("bare.safetensors", "b.txt")]:
            self.lasca(f"bench {player},name=it alphabeta --nodes 50 --pairs 5 --save {games}")
        first, second = (re.sub(r"[\d.]+s}", "}", (self.folder / name).read_text()) for name in ("a.txt", "b.txt"))
        self.assertEqual(first, second)

    def test_the_small_agent_learns_to_beat_random_play(self):
        printed = subprocess.run([sys.executable, HERE / "reinforce.py"], check=True, capture_output=True, text=True)
        self.assertGreater(float(re.search(r"([\d.]+)%", printed.stdout)[1]), 65)

    def test_a_bad_tensor_is_refused_by_name(self):
        for name, change, cause in [
            ("policy.bias", lambda tensor: tensor[0, 1:], "must have [1, 124]"),
            ("value.weight", lambda tensor: None, "missing"),
            ("hidden.bias", lambda tensor: tensor * np.nan, "not finite"),
        ]:
            weights = load_file(self.folder / "net.safetensors")
            weights[name] = change(weights[name])
            save_file({key: it for key, it in weights.items() if it is not None}, self.folder / "bad.safetensors")
            refusal = self.lasca("eval --player bad.safetensors", check=False).stderr
            self.assertTrue(name in refusal and cause in refusal, refusal)

    def test_the_indices_are_as_the_manual_defines_them(self):
        for index, position in enumerate(self.positions):
            for view in (0, 1):
                found = [self.samples[name][index, view] for name in ("features", "patterns")]
                self.assertEqual(tuple(sorted(rows[rows >= 0]) for rows in found), documented_inputs(position, view))
            for move, slots in zip(
                text(self.samples["moves"][index]).split(), self.samples["move_slots"][index], strict=False
            ):
                self.assertEqual(list(slots[slots >= 0]), documented_slots(move, position.split()[-2]))
        np.testing.assert_allclose(self.samples["policy"].sum(axis=1), 1, atol=1e-5)
