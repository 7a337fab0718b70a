from fractions import Fraction

import pytest

from bjlab.sim.live import Session
from bjlab.solver import advise, solve
from bjlab.solver.advising.coach import Coach, Counsel, name_of
from bjlab.tables import Chart, Rules
from bjlab.tables.strategy.policy import chart_policy
from support.live import Follower, play_live
from support.slow import slow

COUNSEL = {
    "act": Coach.on_action,
    "insure": Coach.on_insurance,
    "surrender": Coach.on_early_surrender,
}


def counsel_given(coach, shorthand, cards, script, **options):
    """What the coach says at each question of a round."""
    asked = []

    def watch(question, deal):
        asked.append(COUNSEL[question](coach, deal))

    play_live(shorthand, cards, script, watch=watch, **options)
    return asked


def values_asked(*deal, **options):
    return [counsel.values for counsel in counsel_given(Coach(), *deal, **options)]


def charts_choices(*deal, **options):
    return [counsel.best for counsel in counsel_given(Coach(by_chart=True), *deal, **options)]


def exact(cards, upcard, shorthand, seen=""):
    return advise(cards, upcard, Rules.parse(shorthand), seen=seen).values


@pytest.mark.parametrize(
    ("rules", "cards"), [("LS", "2 T 2 9 8"), ("ENHC LS", "2 T 2 8 9"), ("INF", "2 T 2 9 8")]
)
def test_a_hand_as_dealt_and_as_drawn_has_its_exact_values(rules, cards):
    dealt, drawn = values_asked(rules, cards, "hs")
    assert dealt == pytest.approx(exact("2,2", "T", rules), abs=1e-12)
    assert drawn == pytest.approx(exact("2,2,8", "T", rules), abs=1e-12)


def test_early_surrender_is_valued_before_the_peek_and_the_rest_after_it():
    before, after = values_asked("ES", "T T 6 9", "ns")
    assert before == pytest.approx({"surrender": -0.5, "play on": exact("T6", "T", "ES")["hit"]})
    assert after == pytest.approx(exact("T6", "T", "LS"))


def test_insurance_is_valued_per_initial_bet():
    insurance, _ = values_asked("1D", "T A 9 7", "ns")
    assert insurance == pytest.approx({"insure": (2 * 15 / 49 - 34 / 49) / 2, "decline": 0})


def test_split_hands_have_only_their_own_actions_and_the_room_that_is_left():
    first, again, *_, last = values_asked("NDAS LS", "8 7 8 T 8 T T 3", "ppsss")
    assert first["split"] == pytest.approx(exact("88", "7", "NDAS")["split"])
    assert again["split"] == pytest.approx(exact("88", "7", "NDAS SP3", seen="8")["split"])
    assert again["split"] < first["split"]
    unsplit = exact("83", "7", "", seen="8")
    assert last == pytest.approx({name: unsplit[name] for name in ("stand", "hit")})


def test_either_coach_values_a_split_without_the_resplits_that_lose():
    (best,) = counsel_given(Coach(), "1D", "T 6 T T 5", "s")
    assert best.values["split"] == pytest.approx(0.525105, abs=1e-6)
    (by_chart,) = counsel_given(Coach(by_chart=True), "1D", "T 6 T T 5", "s")
    assert by_chart.values["split"] == pytest.approx(exact("pair 10", "6", "1D SP2")["split"])


def test_what_the_player_cannot_afford_is_not_advised():
    (values,) = values_asked("", "6 7 5 T", "s", funds=1)
    assert values.keys() == {"stand", "hit"}


def test_mistakes_are_summed_and_an_equal_choice_is_none():
    coach, deal = Coach(), play_live("", "T 7 6 T", "s")
    values = Counsel({"stand": -0.5, "hit": -0.25, "surrender": -0.25}, "hit")
    assert coach.judge(deal, values, "surrender", Fraction(10)) is None
    slip = coach.judge(deal, values, "stand", Fraction(10))
    assert slip == ("10,6 v 7", "stand", "hit", 0.25, 2.5, True)
    coach.judge(deal, values, "stand", Fraction(20))
    assert coach.choices == 3
    assert [mistake.money for mistake in coach.mistakes] == [2.5, 5]


def test_a_free_hand_is_valued_with_the_houses_stake():
    _, _, resplit, free, _ = values_asked("FREE", "8 7 8 T  T  8 9 T", "pspss")
    rules = Rules.parse("FREE")
    assert resplit == pytest.approx(advise("8,8", "7", rules, free=True).values)
    assert free == pytest.approx(advise("8,9", "7", rules, free=True).values)


def test_a_doubled_hand_is_valued_for_a_rescue():
    _, doubled = values_asked("DDR", "6 T 5 T  4", "dr")
    assert doubled == pytest.approx({"stand": 2 * exact("654", "T", "")["stand"], "rescue": -1})


def judged(coach, cards, script, chosen):
    """How the coach judges a choice, at the last question of a round."""
    verdicts = []

    def watch(question, deal):
        verdicts.append(coach.judge(deal, coach.on_action(deal), chosen, Fraction(10)))

    play_live("", cards, script, watch=watch)
    return verdicts[-1]


@pytest.mark.parametrize("by_chart", [False, True])
def test_either_play_of_a_long_16_follows_the_card_and_the_finer_one_is_priced(by_chart):
    deal = ("7 T 5 9  4", "hs")
    values = exact("754", "T", "")
    assert counsel_given(Coach(by_chart), "", *deal)[1].best == "stand"
    assert judged(Coach(by_chart), *deal, "stand") is None
    shortfall = judged(Coach(by_chart), *deal, "hit")
    assert (shortfall.best, shortfall.is_mistake) == ("stand", False)
    assert shortfall.cost == pytest.approx(values["stand"] - values["hit"])


def test_the_exception_for_three_cards_is_no_mistake_where_the_very_cards_say_otherwise():
    shortfall = judged(Coach(), "6 T 4 9  6", "hs", "stand")
    assert (shortfall.best, shortfall.is_mistake) == ("hit", False)


def test_the_exception_for_three_cards_excuses_no_hand_of_two():
    assert judged(Coach(), "T T 6 9", "s", "stand").is_mistake


def test_the_charts_coach_charges_nothing_for_a_better_play_than_the_cards():
    assert judged(Coach(by_chart=True), "T 4 2 T  T", "s", "hit")[2:] == ("stand", 0, 0, True)


def test_the_charts_coach_reads_the_card_as_a_player_would():
    assert charts_choices("", "8 7 8 T", "s", funds=1) == ["hit"]  # No money to split
    assert charts_choices("", "T 6 T T  T T 5", "pss") == ["stand"] * 3  # No resplit of tens
    assert charts_choices("ES", "T A 3 9", "nns") == ["surrender", "decline", "hit"]


@pytest.mark.parametrize("game", [slow("1D H17 ES RSA"), slow("free-bet"), "spanish-21"])
def test_the_charts_coach_finds_no_fault_with_a_player_of_the_solved_chart(game):
    rules, coach = Rules.parse(game), Coach(by_chart=True)
    chart = Chart(solve(rules, method="exact").play)

    class Judged(Follower):
        def acts(self, deal):
            action = super().acts(deal)
            coach.judge(deal, coach.on_action(deal), name_of(deal, action), Fraction(1))
            return action

    player = Judged(rules, chart_policy(chart, rules))
    session = Session(rules, bankroll=1e6, bet=1, penetration=0.75, seed=1)
    for _ in range(300):
        session.play_round(player)
    assert coach.choices > 300
    assert coach.mistakes == []


@pytest.mark.parametrize("rules", ["6D LS HOLE A-9,T", "ENHC HOLE A-9,T", "double-exposure"])
def test_values_are_given_what_is_seen_of_the_hole_card(rules):
    (values,) = values_asked(rules, "T 7 6 T", "s")
    assert values == pytest.approx(advise("T6", "7", rules, hole="T").values, abs=1e-12)


def test_the_chart_is_read_in_the_column_that_is_seen():
    assert charts_choices("double-exposure", "T T 6 6 T", "s") == ["stand"]
    assert charts_choices("double-exposure", "T T 9 T", "s") == ["hit"]


@pytest.mark.parametrize("by_chart", [False, True])
@pytest.mark.parametrize(("hole", "script", "best"), [("T", "n", "insure"), ("9", "ns", "decline")])
def test_either_coach_insures_by_the_group(by_chart, hole, script, best):
    first, *_ = counsel_given(Coach(by_chart), "6D LS HOLE A-9,T", f"T A 9 {hole}", script)
    assert first == ({"insure": 1 if hole == "T" else -0.5, "decline": 0}, best)


def test_a_hand_does_not_surrender_early_what_insurance_would_save():
    surrender, _ = counsel_given(Coach(), "ES HOLE A-9,T", "T A 6 T", "ny")
    assert surrender == (pytest.approx({"surrender": -0.5, "play on": 0}), "play on")
