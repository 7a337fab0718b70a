import math
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
import xarray as xr

from bjlab.solver import side_odds
from bjlab.solver.side_bets.countability import FIRST_ROUNDS
from bjlab.solver.side_bets.exact import wager_of
from bjlab.tables import InputError, Rules, SideBet
from bjlab.tables.game.real_cards import PACK
from bjlab.tables.side_bets.named import NAMED_BETS
from bjlab.tables.side_bets.reports import effects_by_group
from support.side_bets import OWN_BETS, SMALL_SHOE, all_but
from support.slow import slow_but

RANKS = Rules(shoe=(4,) * 9 + (16,))
BETS = NAMED_BETS | OWN_BETS


def count(bet, rules=None, **settings):
    return side_odds(bet, rules, **{"count": True, "rounds": 100, "seed": 1} | settings)


def ev_in(wager, cards):
    left = Counter(cards)
    chances = wager.deals.chances(np.array([left[card] for card in PACK]))
    return chances @ wager.table.pays[wager.deals.outcomes]


@pytest.mark.parametrize("name", slow_but(BETS, "lucky-ladies", "buster"))
def test_an_effect_is_the_change_in_the_exact_ev(name):
    result, wager = count(BETS[name]), wager_of(BETS[name], Rules())
    for card in PACK[1::5]:
        effect = ev_in(wager, Counter(PACK * 2) - Counter([card])) - wager.table.ev
        assert result.effect.sel(card=card.in_letters).item() == pytest.approx(effect, abs=1e-12)
    assert result.tag.sum() == 0
    assert result.correlation > 0.9 or not result.effect.any()


def test_both_counters_win_what_every_way_of_dealing_a_small_shoe_gives():
    bet, wager = OWN_BETS["dealer-two"], wager_of(OWN_BETS["dealer-two"], Rules(), [1.5])
    settings = {"pays": [1.5], "without": all_but(SMALL_SHOE, Rules()), "penetration": 5 / 7}
    result = count(bet, tags="s=1,h=-1", rounds=1e5, **settings)
    shoes = [left for size in range(3, 8) for left in combinations(SMALL_SHOE, size)]
    weights = np.array([1 / 5 / math.comb(7, len(left)) for left in shoes])
    evs = np.array([ev_in(wager, left) for left in shoes]).round(12)
    counts = np.array([52 * sum(1 if c.is_red else -1 for c in s) // len(s) for s in shoes])
    trigger = max(set(counts), key=lambda trigger: weights @ (evs * (counts >= trigger)))
    assert result.trigger == trigger
    for name, bets in {"perfect": evs > 0, "tagged": counts >= trigger}.items():
        win, frequency = weights @ (evs * bets), weights @ bets
        stderr = math.sqrt((weights @ (evs * bets) ** 2 - win**2) / 1e5)
        assert result[f"{name}_win_stderr"].item() == pytest.approx(100 * stderr, rel=0.05)
        assert result[f"{name}_win_per_100"].item() == pytest.approx(100 * win, abs=400 * stderr)
        for figure, exact in {"frequency": frequency, "edge": win / frequency}.items():
            reach = 4 * result[f"{name}_{figure}_stderr"].item() + 1e-9
            assert result[f"{name}_{figure}"].item() == pytest.approx(exact, abs=reach)


def test_any_jobs_give_identical_results():
    xr.testing.assert_identical(*(count("over-13", rounds=4e4, jobs=jobs) for jobs in (1, 3)))


def test_a_default_run_goes_on_until_it_is_precise():
    run = count("under-13", "8D", rounds=None)
    assert run.rounds > FIRST_ROUNDS
    assert 1.96 * run.perfect_win_stderr < 0.03 * run.perfect_win_per_100
    assert 0.9 < run.tagged_win_per_100 / run.perfect_win_per_100 <= 1
    assert abs((run.frequency * run.edge).sum() - run.ev) < 1e-3  # Depth alone changes no EV.


@pytest.mark.slow
def test_counting_21_plus_3_wins_about_what_jacobson_found():
    result = count("21+3", "6D", pays=[9] * 5, penetration=260 / 312, rounds=None)
    assert result.perfect_win_per_100.item() == pytest.approx(0.27, rel=0.15)


def test_cards_that_are_alike_are_shown_together():
    hearts = SideBet("hearts", "upcard", lambda up: "won" if up.suit == "♥" else None, {"won": 2.9})
    tags = {label: tag for label, (_, tag) in effects_by_group(count(hearts)).items()}
    assert tags == {"♠": 1, "♥": -3, "♦": 1, "♣": 1}
    assert [*effects_by_group(count("over-13", "spanish-21"))] == [*"A23456789", "10"]
    assert [*effects_by_group(count("lucky-ladies"))][-5:] == ["10", "J", "Q♠♦♣", "Q♥", "K"]


def test_a_bet_that_no_one_card_changes_gets_no_tags():
    result = count("perfect-pairs")
    assert not result.effect.any()
    assert not result.tag.any()
    assert (math.isnan(result.trigger), result.tagged_win_per_100) == (True, 0)


def test_a_shoe_of_ranks_is_counted_as_its_decks_are():
    ranks, decks = (effects_by_group(count("over-13", rules)) for rules in (RANKS, "1D"))
    assert ranks == {label: pytest.approx(figures) for label, figures in decks.items()}


@pytest.mark.parametrize(
    ("tags", "rules", "is_true", "start"),
    [
        ("Hi-Lo", "6D", True, 0),
        ("Hi-Lo", "6D SPAN", True, -24),
        ("KO", "6D", False, -20),
        ("KO", "6D SPAN", False, -18),
    ],
)
def test_a_count_starts_where_the_main_games_does(tags, rules, is_true, start):
    result = count("over-13", rules, tags=tags)
    assert (result.is_true_count, result.start) == (is_true, start)


@pytest.mark.parametrize(
    ("rules", "settings", "cause"),
    [
        (Rules(decks=math.inf), {}, "never changes"),
        ("1D", {"penetration": 1}, "at most 0.98"),
        ("1D", {"without": PACK[2:]}, "too few"),
        (RANKS, {"tags": "h=1"}, "no faces or suits"),
    ],
)
def test_what_cannot_be_counted_is_refused(rules, settings, cause):
    with pytest.raises(InputError, match=cause):
        count("over-13", rules, **settings)
