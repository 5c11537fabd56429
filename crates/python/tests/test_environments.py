import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import lasca

# PettingZoo advises these of every environment with a mask, its own chess among them.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def random_actions(masks, rng):
    return (rng.random(masks.shape) * masks).argmax(axis=-1)


@pytest.mark.parametrize("rules", ["classic", "rejump"])
def test_it_passes_pettingzoos_own_tests(rules):
    api_test(lasca.env(rules=rules), num_cycles=1000)
    seed_test(lambda: lasca.env(rules=rules))


def test_an_observation_has_every_counter_from_the_observers_side():
    env = lasca.env("a1wW c3Wbb g7b b 7")
    white, black = (env.observe(agent)["observation"] for agent in env.agents)
    assert [list(white[square, :3]) for square in (0, 8, 24)] == [[1, 2, 0], [2, -1, -1], [-1, 0, 0]]
    assert np.array_equal(black[::-1, :22], -white[:, :22])
    assert set(white[:, 23]) == {53}
    assert [env.observe(agent)["action_mask"].sum() for agent in env.agents] == [0, 1]


def test_a_multiple_capture_is_several_turns_of_one_player():
    env = lasca.env("c1w d2b f4b")
    env.step(env.last()[0]["action_mask"].argmax())
    seen = env.last()[0]
    assert (env.agent_selection, env.game.moves, list(seen["observation"][9, [0, 1, 22]])) == ("white", [], [1, -1, 1])
    env.step(seen["action_mask"].argmax())
    assert (env.game.moves, env.rewards) == (["c1xe3xg5"], {"white": 1, "black": -1})


@pytest.mark.parametrize("rules", ["classic", "rejump"])
def test_many_games_go_as_single_ones_do_and_their_actions_are_the_networks_slots(rules):
    rng, many = np.random.default_rng(1), lasca.VectorEnv(8, rules=rules)
    singles, step, ended = [lasca.env(rules=rules) for _ in range(8)], many.reset(), 0
    for _ in range(400):
        actions, before = random_actions(step.action_mask, rng), step
        step = many.step(actions)
        for index, env in enumerate(singles):
            seen, actor = env.last()[0], env.agent_selection
            assert np.array_equal(seen["observation"], before.observation[index])
            assert np.array_equal(seen["action_mask"], before.action_mask[index])
            assert actor == env.possible_agents[before.player[index]]
            if not seen["observation"][:, 22].any():
                assert set(lasca.encode([env.game])["move_slots"][0, :, 0]) == set(np.flatnonzero(seen["action_mask"]))
            env.step(actions[index])
            assert (env.rewards[actor], env.terminations[actor]) == (step.reward[index], step.terminated[index])
            if step.terminated[index] or step.truncated[index]:
                ended += 1
                env.reset()
    assert ended > 8


def test_a_game_with_no_draw_rule_is_cut_off():
    many = lasca.VectorEnv(1, "a1W g7B", draw_plies=0)
    out, back = (lasca.encode([at])["move_slots"][0, :, 0] for at in ("a1W g7B", "b2W g7B"))
    back = back[lasca.Game("b2W g7B").legal_moves().index("b2-a1")]
    steps = [many.step([action]) for action in [out[0], out[0], back, back] * 150]
    assert [ply for ply, step in enumerate(steps, 1) if step.truncated[0] or step.terminated[0]] == [600]
    assert steps[-1].truncated[0]


def test_one_illegal_action_changes_no_game():
    many = lasca.VectorEnv(2)
    legal = many.reset().action_mask[0].argmax()
    with pytest.raises(ValueError, match="game 1"):
        many.step([legal, 0])
    assert list(many.step([legal, legal]).player) == [1, 1]
