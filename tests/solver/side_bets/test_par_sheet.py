import math
from dataclasses import replace

import numpy as np
import pytest

from bjlab.solver import exact_ev, par_sheet, side_odds
from bjlab.solver.side_bets import par_sheet as sheet
from bjlab.tables import InputError, Rules, SideBet, report
from support.games import random_chart, random_rules, random_seen_rules
from support.side_bets import section_of
from support.slow import slow

GAMES = [Rules.parse("INF ENHC 1.001")]
GAMES += [
    slow(draw(seed, casino=0.15)) for draw in (random_rules, random_seen_rules) for seed in range(3)
]


@pytest.mark.parametrize("rules", GAMES, ids=str)
def test_any_chart_under_any_rules_passes_and_adds_up(rules):
    chart = random_chart(1, rules)
    par = par_sheet(rules, chart, rounds=2e5, seed=1)
    assert par and "command" not in par.attrs and "Method" in str(report(par))
    assert par.payoff_share @ par.payoff == pytest.approx(exact_ev(rules, chart), abs=1e-12)
    assert par.hit_frequency == pytest.approx(par.payoff_share[par.payoff > 0].sum())
    assert -par.most_lost <= par.payoff.min() and par.payoff.max() <= par.most_won
    assert par.default_ev - par.effect_in_turn.sum() == pytest.approx(exact_ev(rules))


def test_each_rule_is_valued_alone_and_in_turn():
    par = par_sheet("6D H17", "composition", rounds=1e4, seed=1)
    default, six, hits, both = map(exact_ev, ("", "6D", "H17", "6D H17"))
    assert par.changed_rule.values.tolist() == ["decks", "soft17"]
    assert par.effect_alone.values == pytest.approx([default - six, default - hits])
    assert par.effect_in_turn.values == pytest.approx([default - six, six - both])
    assert par.play_name.values.tolist() == ["composition", "basic"]
    assert par.play_ev.values == pytest.approx([exact_ev("6D H17", "composition"), both])
    assert par.insurance_ev == pytest.approx(3 * 96 / 311 - 1)


def test_the_default_games_sheet_values_common_changes_and_gives_a_bets_terms():
    par = par_sheet(side_bets="buster", rounds=1e4, seed=1)
    grid, _ = section_of(par, "What each rule is worth")
    rows = {change: figures for change, *figures in grid.rows}
    adds, edge = (figure.value for figure in rows["Dealer hits soft 17"])
    assert (adds, edge) == pytest.approx((exact_ev() - exact_ev("H17"), -exact_ev("H17")))
    assert "over 21" in section_of(par, "Side bet: buster")[0]


def test_a_shoe_too_short_for_the_default_game_has_no_effect_alone():
    par = par_sheet("SP1 SHOE 0,1,1,1,1,1,1,1,1,4", rounds=1e4, seed=1)
    assert par.changed_rule.values.tolist() == ["split_hands", "shoe"]
    assert np.isnan(par.effect_alone.values).tolist() == [False, True]
    assert math.isnan(par.insurance_ev)


# Each makes one figure of the sheet wrong, by far more than 100,000 rounds allow.
FAULTS = {
    "EV of a split": lambda true: replace(true, split_ev=true.split_ev + 0.1),
    "Variance": lambda true: replace(true, payoffs=np.where(true.payoffs == 2, 3, true.payoffs)),
    "Chance of": lambda true: replace(true, unsplit=true.unsplit * (true.payoffs != 0)),
}


@pytest.mark.parametrize("figure", FAULTS)
def test_a_wrong_figure_fails_the_check(figure, monkeypatch):
    true = sheet.distribution_of
    monkeypatch.setattr(sheet, "distribution_of", lambda *given: FAULTS[figure](true(*given)))
    par = par_sheet(rounds=1e5, seed=1)
    failed = par.tested[abs(par.test_found - par.test_expected) > par.test_allowed]
    assert not par and any(name.startswith(figure) for name in failed.values)


def test_a_bet_is_taken_as_the_command_takes_it():
    par = par_sheet("6D", side_bets="21+3=9,9,9,9,9", rounds=1e4, seed=1)
    assert -(par.side_pays @ par.side_chance) == pytest.approx(0.032386, abs=5e-7)
    assert "--side 21+3=9,9,9,9,9" in par.command


@pytest.mark.parametrize("arguments", [["21+3=9,9,9,9,9"], ["6D", "21+3"], ["6D", ["21+3"]]])
def test_a_bet_in_the_place_of_the_rules_or_the_strategy_is_told_its_name(arguments):
    with pytest.raises(InputError, match=r"21\+3 is a side bet.*side_bets="):
        par_sheet(*arguments)


def test_a_bet_of_ones_own_has_its_table_and_no_command():
    bet = SideBet("21+3", "upcard", lambda card: "red" if card.is_red else None, {"red": 1})
    par = par_sheet(side_bets=bet, rounds=1e4, seed=1)
    assert (par.side_chance.values == side_odds(bet).chance.values).all()
    assert "command" not in par.attrs
    with pytest.raises(InputError, match="a list of names"):
        par_sheet(Rules(), side_bets=21)
