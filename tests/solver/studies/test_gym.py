import random
from collections import defaultdict

import gymnasium
import numpy as np
import pytest

from bjlab.solver import gymnasium_values
from bjlab.tables import AssumptionWarning, InputError, plot
from support.slow import slow


def until_20(observation):
    return observation[0] < 20


def soft_until_20(observation):
    return (0.2, 0.8) if until_20(observation) else (0.8, 0.2)


@pytest.mark.parametrize(
    ("policy", "options", "ev"),
    [
        (None, {}, -0.043113105),
        (None, {"natural": True}, -0.043113105),
        (None, {"sab": False}, -0.046555977),
        (until_20, {}, -0.350111146),
    ],
)
def test_known_values(policy, options, ev):
    values = gymnasium_values(policy, **options)
    assert values.ev == pytest.approx(ev, abs=5e-10)
    assert values.regret == gymnasium_values(**options).ev - values.ev
    assert len(values.q) == 280 and len(repr(values)) < 100


def test_a_function_a_dict_and_an_array_are_alike():
    array = np.fromfunction(lambda points, *_: points < 20, (32, 11, 2))
    sparse = defaultdict(int, {tuple(seen): 1 for seen in np.argwhere(array).tolist()})
    size, expected = len(sparse), gymnasium_values(until_20)
    for policy in (array, array.astype(float), sparse, expected.policy):
        assert gymnasium_values(policy).ev == expected.ev
    assert len(sparse) == size


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ({(4, 1, 0): 1}, r"no action for \(4, 2, 0\)"),
        (lambda _: 2, r"gives 2 for \(4, 1, 0\)"),
        (lambda _: "hit", "not 0 to stick"),
        (defaultdict(lambda: np.zeros(2)), "argmax"),
        (np.zeros((32, 11, 2, 2)), "argmax"),
        (np.zeros((32, 11)), "shape"),
        (lambda _: (1.5, -0.5), "add up to 1"),
        (lambda _: (np.nan, 1), "add up to 1"),
        (lambda _: 0.3, "probabilities of both"),
    ],
)
def test_a_bad_policy_is_refused(policy, cause):
    with pytest.raises(InputError, match=cause):
        gymnasium_values(policy)


@pytest.fixture
def episodes(monkeypatch):
    """The steps and reward of real episodes, with a quicker way to draw the environment's cards."""
    from gymnasium.envs.toy_text import blackjack

    cards, choices = random.Random(1), random.Random(2)
    monkeypatch.setattr(blackjack, "draw_card", lambda _: cards.choice(blackjack.deck))

    def play(probabilities, count, **options):
        environment = gymnasium.make("Blackjack-v1", **options).unwrapped
        for _ in range(count):
            (seen, _), steps, over = environment.reset(), [], False
            while not over:
                action = int(choices.random() < probabilities[seen][1])
                steps.append((seen, action))
                seen, reward, over, *_ = environment.step(action)
            yield steps, reward

    return play


@pytest.mark.parametrize(
    ("policy", "options"),
    [
        slow(None, {}),
        slow(until_20, {"sab": False}),
        slow(lambda seen: seen[0] < (21 if seen[2] else 12), {"sab": False, "natural": True}),
        slow(lambda seen: seen[2] or seen[0] < 15, {}),  # It hits a natural.
        (soft_until_20, {"sab": False, "natural": True}),
    ],
)
def test_the_values_are_those_of_the_real_environment(episodes, policy, options):
    values, returns = gymnasium_values(policy, **options), defaultdict(list)
    exact = {"episode": values.ev}
    for steps, reward in episodes(values.probabilities, 25_000, **options):
        returns["episode"].append(reward)
        for seen, action in steps:
            returns[seen, action].append(reward)
            exact[seen, action] = values.q[seen][action]
    assert {key[0] for key in returns if key != "episode"} == values.q.keys()
    scores = [
        (np.mean(rewards) - exact[key]) / (np.std(rewards, ddof=1) / len(rewards) ** 0.5)
        for key, rewards in returns.items()
        if len(rewards) >= 100 and np.std(rewards) > 0.25  # Else the mean is far from normal.
    ]
    assert len(scores) > 80 and max(np.abs(scores)) < 4.5
    assert abs(np.mean(np.square(scores)) - 1) < 4 * (2 / len(scores)) ** 0.5


def test_a_word_for_an_action_is_not_taken_for_action_values():
    with pytest.raises(InputError, match=r"gives 'hit' .* or 1 to hit$"):
        gymnasium_values(lambda observation: "hit")


def test_probabilities_come_in_each_form_and_sure_ones_are_actions():
    expected = gymnasium_values(soft_until_20)
    array = np.zeros((32, 11, 2, 2), np.float32)
    array[:20], array[20:] = (0.2, 0.8), (0.8, 0.2)
    for policy in (array, expected.probabilities):
        assert gymnasium_values(policy).ev == pytest.approx(expected.ev, abs=1e-7)
    assert gymnasium_values(array.round()).ev == gymnasium_values(until_20).ev
    assert expected.policy == gymnasium_values(until_20).policy


def test_the_arrays_hold_the_values_and_keep_bellmans_equation():
    values = gymnasium_values(soft_until_20)
    q, v = values.q_array, values.v_array
    assert np.isfinite(v).sum() == 280 and all(
        (q[seen] == values.q[seen]).all() for seen in values.q
    )
    assert v[20, 5, 0] == pytest.approx(q[20, 5, 0] @ (0.8, 0.2))
    assert q[19, 5, 0, 1] == pytest.approx((v[20, 5, 0] + v[21, 5, 0] - 11) / 13)


def test_a_function_that_explores_gets_a_warning_and_keeps_its_first_answers():
    def exploring(draw):
        return lambda seen: draw.randrange(2) if draw.random() < 0.01 else until_20(seen)

    with pytest.warns(AssumptionWarning, match="two answers") as caught:
        values = gymnasium_values(exploring(random.Random(1)))
    assert [each.filename for each in caught] == [__file__]
    again = exploring(random.Random(1))
    assert values.policy == {seen: again(seen) for seen in values.q}


def test_its_picture_has_the_surface_and_the_policy_with_and_without_an_ace():
    values = gymnasium_values()
    hard_surface, hard, soft_surface, soft = plot(values).axes
    assert (hard_surface.name, soft_surface.name) == ("3d", "3d")
    for ace, axes in enumerate((hard, soft)):
        shown = {(*text.get_position()[::-1], ace): text.get_text() for text in axes.texts}
        assert shown == {seen: "SH"[a] for seen, a in values.policy.items() if seen[2] == ace}


def test_the_report_gives_the_regret_and_the_policy():
    values = gymnasium_values(lambda observation: observation[0] < 20)
    text = " ".join(str(values.report()).split())
    assert text.startswith("This policy's mean reward is -0.350111, which is 0.306998 less")
    assert text.count("19" + " H" * 10 + " 20" + " S" * 10) == 2
    assert len(values.json_fields()["observations"]) == 280
