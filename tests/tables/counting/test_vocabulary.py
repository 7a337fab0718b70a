import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bjlab.tables import Chart, InputError
from bjlab.tables.counting.betting import Ramp
from bjlab.tables.counting.indices import CountedChart, Index
from bjlab.tables.counting.systems import NAMED_TAGS, CountingSystem

HI_LO = CountingSystem()


def test_plus_two_with_a_deck_unseen_is_exactly_two():
    assert HI_LO.count(2, 52) == 2
    assert HI_LO.count(2, 53) == 1


def test_a_running_count_of_minus_one_floors_to_minus_one():
    assert HI_LO.count(-1, 311) == -1


@given(st.integers(-200, 200), st.integers(1, 832))
def test_the_true_count_is_the_floor_of_the_exact_fraction(halves, unseen):
    expected = math.floor(Fraction(halves, 2) * 52 / unseen)
    assert CountingSystem("Halves").count(halves / 2, unseen) == expected


def test_no_whole_true_count_is_lost_to_rounding_error():
    running, unseen = np.mgrid[-120:121, 1:833]
    assert (HI_LO.count(running, unseen) == running * 52 // unseen).all()


@pytest.mark.parametrize(
    ("rounding", "counts"),
    [("floor", [-2, -1, 0, 1]), ("round", [-2, -1, 1, 2]), ("truncate", [-1, 0, 0, 1])],
)
def test_roundings(rounding, counts):
    system = CountingSystem(rounding=rounding)
    assert system.count(np.array([-3, -1, 1, 3]), 104).tolist() == counts


@pytest.mark.parametrize(("unseen", "count"), [(65, 4), (64, 6), (39, 6), (38, 12), (3, 12)])
def test_decks_estimated_to_the_nearest_half(unseen, count):
    assert CountingSystem(deck_estimate="half").count(6, unseen) == count


def test_an_unbalanced_system_uses_its_running_count():
    knock_out = CountingSystem("KO")
    assert [knock_out.initial_count(52 * decks) for decks in (1, 2, 6, 8)] == [0, -4, -20, -28]
    assert knock_out.count(-7, 200) == knock_out.count(-7, 20) == -7
    assert [name for name in NAMED_TAGS if CountingSystem(name).imbalance] == ["KO"]


@pytest.mark.parametrize("typed", ["Hi-Opt II", "hi-opt-ii", "HiOpt2", NAMED_TAGS["Hi-Opt II"]])
def test_a_system_is_known_however_it_is_typed(typed):
    assert CountingSystem(typed).name == "Hi-Opt II"


def test_a_system_is_read_back_from_its_settings():
    system = CountingSystem([-1, 1, 1, 1, 1, 1, 0.5, 0, 0, -1], deck_estimate="half")
    assert CountingSystem.recorded_in(system.settings) == system


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        ("Hi-Low", "no system"),
        ([1] * 9, "ten tags"),
        ([0] * 10, "all the same"),
        ([0.3] + [0] * 9, "half points"),
        ([13] + [0] * 9, "from -12 to 12"),
        ([math.nan] + [0] * 9, "from -12 to 12"),
    ],
)
def test_bad_tags_are_refused(tags, cause):
    with pytest.raises(InputError, match=cause):
        CountingSystem(tags)


def plays(usual, changes, counts, hand="hard 16"):
    chart = Chart.stand_at(17).replace({(hand, "10"): usual})
    counted = CountedChart(HI_LO, chart, tuple(Index(hand, "10", *each) for each in changes))
    return [counted.at(count)[hand, "10"] for count in counts]


def test_a_cell_may_have_several_indices():
    changes = [(0, "Rs", "Rh"), (-2, "Rh", "H")]
    assert plays("Rh", changes, range(-3, 2)) == ["H", "Rh", "Rh", "Rs", "Rs"]


def test_an_index_leaves_in_place_an_action_that_it_does_not_name():
    assert plays("Rh", [(0, "S", "H")], (-1, 0)) == ["Rh", "Rs"]
    assert plays("P", [(0, "S", "H")], (-1, 0), "pair 8") == ["P", "P"]
    assert plays("Rp", [(9, "S", "P")], (8, 9), "pair 8") == ["Rp", "Rs"]


def test_a_ramps_first_bet_covers_lower_counts():
    ramp = Ramp.of("4:12, 0:1 +2 : 4")
    assert ramp.at(np.arange(-2, 6)).tolist() == [1, 1, 1, 1, 4, 4, 12, 12]
    assert str(ramp) == "0:1,2:4,4:12"
    assert ramp == Ramp.of({0: 1, 2: 4, 4: 12})


@given(st.lists(st.integers(0, 3), min_size=1, max_size=9).filter(any))
def test_a_ramp_through_bets_makes_those_bets(bets):
    counts = np.arange(len(bets)) - 4
    assert Ramp.of(str(Ramp.through(counts, np.array(bets)))).at(counts).tolist() == bets


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "never bets"),
        ("0:0", "never bets"),
        ("1:2,1:3", "two bets for the count 1"),
        ("0:-1", "count and a bet"),
        ("1.5:2", "count and a bet"),
        ("1-12", "count and a bet"),
    ],
)
def test_bad_ramps_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        Ramp.of(text)
