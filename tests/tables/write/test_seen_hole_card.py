"""Charts whose columns are more than upcards, in every view and read back."""

import re
from functools import cache
from pathlib import Path

import pytest

from bjlab.solver import advise, bust_odds, grade, solve
from bjlab.tables import AssumptionWarning, Chart, InputError, Rules, export, plot, read_chart, save
from bjlab.tables.game.rules import rules_in_words
from bjlab.tables.strategy.cells import HANDS, columns_of
from bjlab.tables.strategy.chart import chart_with_rows
from bjlab.tables.write.charts.sheets import values_csv
from support.slow import slow

pytestmark = pytest.mark.filterwarnings("error::bjlab.tables.AssumptionWarning")

SHOWN, GROUPS, SPANISH = "double-exposure", "HOLE A-9,T", "spanish-21 HOLE A-9,T"
TEN_GROUPS = "HOLE A,2,3,4,5,6,7,8,9,T"
HARD = [str(points) for points in range(4, 21)]
ACES = ["A,A", *(f"A,{card}" for card in range(2, 10))]
UPCARDS = [*map(str, range(2, 11)), "A"]


@cache
def table_of(game):
    return solve(game, method="exact")


def chart_of(game):
    return Chart(table_of(game).play)


def typed(game, heads, start=0, between=";"):
    """The lines of a chart's columns from `start` on, under these heads."""
    rows = zip(HANDS, chart_of(game).plays, strict=True)
    lines = [["Hand", *heads], *([hand, *plays[start:][: len(heads)]] for hand, plays in rows)]
    return [between.join(field or "-" for field in line) for line in lines]


@pytest.fixture
def read(tmp_path):
    def read(lines, game=None):
        (tmp_path / "chart.csv").write_text("\n".join(lines))
        return read_chart(tmp_path / "chart.csv", game)

    return read


@pytest.mark.parametrize("suffix", [".csv", slow(".md"), slow(".xlsx")])
@pytest.mark.parametrize("game", [SHOWN, GROUPS, slow(TEN_GROUPS), slow("ES HOLE A+T,2-9")])
def test_a_sheet_reads_back_as_the_same_chart(game, suffix, written):
    assert read_chart(written(table_of(game), suffix), game) == chart_of(game)


@pytest.mark.slow
def test_so_do_values_of_many_thousand_rows(written):
    game = "spanish-21 SHOWN"
    path = written(table_of(game), ".csv", values=True)
    assert path.read_text("utf-8").count("\n") > 5000
    assert grade(path, game).cost == pytest.approx(0, abs=1e-12)


def test_a_fault_among_so_many_values_has_its_place(read):
    header, *rows = values_csv(table_of(SHOWN)).decode().splitlines()
    lines = [header, *rows * 3]
    assert len(lines) > 5000
    assert read(lines, SHOWN) == chart_of(SHOWN)
    with pytest.raises(InputError, match=f"row {len(lines) + 1}, column 9: .* at row 2, column 9"):
        read([*lines, rows[0].replace(",H,", ",S,")], SHOWN)


@pytest.mark.parametrize("game", [SHOWN, slow(GROUPS), slow(SPANISH), slow("spanish-21 SHOWN")])
def test_the_screen_fits_80_columns_and_reads_back(game, bjlab):
    save(table_of(game), "t.nc")
    Path("screen.txt").write_text(bjlab("show t.nc").out)
    assert grade("screen.txt", game).cost == pytest.approx(0, abs=1e-12)
    for line in ("show t.nc --values", "grade t.nc --decks 1"):
        assert max(map(len, bjlab(line).out.splitlines())) <= 80


def test_a_dealer_whose_cards_are_shown_is_not_said_to_peek():
    said = [" ".join(rules_in_words(Rules.parse(game))) for game in (SHOWN, GROUPS)]
    assert ["peeks" in words for words in said] == [False, True]


def test_a_column_that_is_never_played_gives_way_to_a_word_on_insurance(written):
    text = written(table_of(GROUPS), ".md").read_text("utf-8")
    headers = [re.findall(r"\w+", line)[1:] for line in text.splitlines() if "| Hand" in line]
    assert headers == [UPCARDS, UPCARDS[:-1]]
    assert re.findall("## (.*)", text) == ["Hole card A-9", "Hole card T"]
    assert re.search("A with T .* take insurance", text)


@pytest.mark.parametrize(("more", "columns", "insures"), [("ES", 20, True), ("NO-INS", 19, False)])
def test_that_goes_by_the_rules(more, columns, insures, tmp_path):
    export(chart_of(GROUPS), tmp_path / "chart.md", rules=f"{GROUPS} {more}")
    text = (tmp_path / "chart.md").read_text("utf-8")
    assert (text.count(":-:"), "take insurance" in text) == (columns, insures)


@pytest.mark.parametrize(
    ("soft", "between"),
    [
        (ACES, ";"),
        (ACES, ","),
        ([cards.replace(",", "") for cards in ACES], " "),
        ([f"Soft {points}" for points in range(12, 21)], ","),
        (HARD[8:], "\t"),
    ],
)
def test_the_dealers_totals_read_as_people_type_them(soft, between, read):
    assert read(typed(SHOWN, HARD + soft, between=between)) == chart_of(SHOWN)


def test_soft_totals_that_the_dealer_stands_on_may_be_left_out(read):
    lines = [*typed(SHOWN, HARD), "Dealer soft", *typed(SHOWN, HARD[8:14], start=17)]
    with pytest.warns(AssumptionWarning, match="take the hard totals"):
        chart = read(lines, SHOWN)
    assert [plays[-3:] for plays in chart.plays] == [plays[14:17] for plays in chart.plays]
    assert [plays[:-3] for plays in chart.plays] == [p[:-3] for p in chart_of(SHOWN).plays]
    with pytest.raises(InputError, match="no play against soft 17"):
        read(typed(SHOWN, HARD + ACES[:5]), SHOWN)


def test_groups_may_stand_side_by_side_each_with_its_own_hands(read):
    left, (header, *right) = typed(GROUPS, UPCARDS), typed(GROUPS, UPCARDS[:-1], start=10)
    lines = map(";;".join, zip(left, [header, *reversed(right)], strict=True))
    assert read(["Hole card A-9" + ";" * 12 + "Hole card: 10", *lines]) == chart_of(GROUPS)


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ("Hole card 2-9", "Hole card T", "miss the A"),
        ("", "Hole card A-T", "title each chart"),
        ("Hole card A-9", "Ten in the hole", "miss the T"),
    ],
)
def test_groups_that_are_not_told_apart_are_refused(first, second, cause, read):
    with pytest.raises(InputError, match=cause):
        read([first, *typed(GROUPS, UPCARDS), second, *typed(GROUPS, UPCARDS, start=10)])


def test_a_chart_for_hidden_cards_keeps_its_columns_and_its_mistakes_have_the_games(bjlab):
    out = bjlab(f"grade stand-at-17 --rules {SHOWN}").out
    header = next(line for line in out.splitlines() if line.startswith("Hard"))
    assert header.split()[:11] == ["Hard", *UPCARDS]
    assert "a chart for --hole-card hidden" in out
    assert re.search(r"\nhard \d+ v hard \d+ ", out)


def test_a_chart_is_not_shown_for_a_game_that_tells_less(tmp_path):
    with pytest.raises(InputError, match="tells the player more"):
        export(chart_of(SHOWN), tmp_path / "chart.md", rules="6D")


def test_a_notebook_has_every_panel_with_or_without_rules():
    ruled = chart_of(SHOWN)
    for chart in (ruled, chart_with_rows(HANDS, ruled.plays, ruled.upcards)):
        assert re.findall(r"<b>Dealer&#39;s (\w+) total", chart._repr_html_()) == ["hard", "soft"]


def test_json_and_the_values_name_the_columns(bjlab):
    save(table_of(SHOWN), "t.nc")
    chart = bjlab("show t.nc --json --values -o v.csv").json["chart"]
    assert (chart["hard 19"]["hard 18"], chart["hard 19"]["hard 20"]) == ("S", "H")
    assert bjlab(f"check v.csv --rules {SHOWN}").code == 0
    assert bjlab(f"check v.csv --rules {SHOWN} --decks 1").code == 1
    assert bjlab("check v.csv").refused("line 2: this game's columns")


def test_cards_against_a_shown_total_have_the_mean_over_its_hands(bjlab):
    """Each of 10,6, 7,9 and 8,8 counts by the ways to deal it from what the player leaves."""
    hit = [
        advise("6,2", up, "1D SHOWN", hole=hole).values["hit"] for up, hole in ("T6", "79", "88")
    ]
    ways = [2 * 16 * 3, 2 * 4 * 4, 4 * 3]
    mean = sum(ev * n for ev, n in zip(hit, ways, strict=True)) / sum(ways)
    Path("v.csv").write_text(f"cards,upcard,hit\n6 2,hard 16,{mean}")
    assert bjlab("check v.csv --decks 1 --hole-card shown --within 1e-9").code == 0


def test_bust_odds_go_by_column(bjlab):
    out = bjlab("bust --decks 2 --hole-card A-9,T").out
    assert max(map(len, out.splitlines())) <= 80
    assert re.search(r"^10 with T +0.00 +0.00 +0.00 +100.00 ", out, re.MULTILINE)
    bars = plot(bust_odds(GROUPS)).axes[1].get_yticklabels()
    assert [label.get_text() for label in bars] == [*columns_of(Rules.parse(GROUPS)), "All"]


def test_a_card_that_could_not_be_read_is_refused():
    columns = columns_of(Rules.parse(TEN_GROUPS))
    chart = chart_with_rows(HANDS, [["S"] * len(columns)] * len(HANDS), columns)
    with pytest.raises(InputError, match=r"too small to read: write \.html"):
        plot(chart, rules=TEN_GROUPS)


@pytest.mark.parametrize("groups", ["A,2,3,4,5,6,7,8,9,T", "A,2,3,4-5,6-9,T"])
def test_that_is_known_before_the_game_is_solved(groups, bjlab):
    line = f"solve --decks 2 --hole-card {groups} -o t.nc -o card.PDF"
    assert bjlab(line).refused("too small to read")
    assert not Path("t.nc").exists()
