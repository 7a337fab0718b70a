import csv
from collections import Counter

import numpy as np
import pytest
from matplotlib.figure import Figure

from bjlab.solver import bust_odds
from bjlab.tables import Rules, load, plot
from bjlab.tables.reports.bust import draw_odds
from support.reference import DATA
from support.slow import slow

NO_FIVES = Rules(shoe=(8, 8, 8, 8, 0, 8, 8, 8, 8, 32))


def chances_in(path):
    header, *rows = csv.reader(path.read_text("utf-8").splitlines())
    assert header == ["figure", "hand", "upcard", "outcome", "chance"]
    return {tuple(labels): float(chance) for *labels, chance in rows}


def test_csv_holds_every_figure_to_the_last_digit(written):
    odds = bust_odds()
    chances = chances_in(written(odds, ".csv"))
    sizes = {"player": 36, "player_by_upcard": 360, "dealer": 70, "standing": 810}
    sizes |= {"dealer_overall": 7, "dealer_busts": 60, "dealer_busts_overall": 6}
    assert Counter(figure for figure, *_ in chances) == sizes
    assert chances["player", "hard 16", "", "bust"] == odds.player.loc["hard 16"]
    by_upcard = chances["player_by_upcard", "pair 8", "A", "bust"]
    assert by_upcard == odds.player_by_upcard.loc["pair 8", "A"]
    assert chances["dealer", "", "6", "17"] == odds.dealer.loc["6", "17"]
    assert chances["dealer_busts", "", "6", "8+"] == odds.dealer_busts.loc["6", "8+"]
    assert chances["standing", "soft 18", "9", "push"] == odds.standing.loc["soft 18", "9", "push"]


def test_csv_says_when_it_is_after_the_peek_and_omits_what_cannot_be_dealt(written):
    chances = chances_in(written(bust_odds(NO_FIVES, after_peek=True), ".csv"))
    assert chances["dealer_after_peek", "", "A", "natural"] == 0
    assert not any(hand == "pair 5" or upcard == "5" for _, hand, upcard, _ in chances)


@pytest.mark.parametrize("rules", [Rules(), NO_FIVES, slow(Rules.parse("classroom"))], ids=str)
def test_the_picture_draws_the_odds(rules):
    odds, figure = bust_odds(rules), Figure()
    draw_odds(figure, odds)
    player, dealer = figure.axes
    curve = dict(player.lines[0].get_xydata())
    assert curve[16] == pytest.approx(100 * odds.player.loc["hard 16"].item())
    for bars in dealer.containers:
        own = odds.sel(outcome=bars.get_label()).fillna(0)
        chances = np.append(own.dealer, own.dealer_overall)
        np.testing.assert_allclose(bars.datavalues, 100 * chances)
    assert len(dealer.containers) == 6 + rules.naturals
    assert dealer.containers[-1][-1].get_bbox().x1 == pytest.approx(100)


@pytest.mark.parametrize("version", [1, 2])
def test_odds_stored_without_the_overall_figures_are_still_written(written, version):
    odds = load(DATA / f"format-{version}" / "bust.nc")
    assert len({figure for figure, *_ in chances_in(written(odds, ".csv"))}) == 4
    assert len(plot(odds).axes[1].containers[0]) == 10


def test_a_certain_bust_has_no_label():
    figure = Figure()
    draw_odds(figure, bust_odds(Rules(shoe=(0, 0, 0, 4, 4, 4, 4, 0, 16, 2))))
    assert [label.xy[0] for label in figure.axes[0].texts] == list(range(12, 18))
