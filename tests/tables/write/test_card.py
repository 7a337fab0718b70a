import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from bjlab.solver import solve
from bjlab.tables import InputError, Rules, plot
from bjlab.tables.game.rules import rules_in_words
from bjlab.tables.write.charts.captions import edge_of
from bjlab.tables.write.charts.card import draw_card
from bjlab.tables.write.palette import colours_of


def drawn(table):
    figure = Figure(dpi=150)
    FigureCanvasAgg(figure)
    draw_card(figure, table)
    return figure.axes[0]


def test_each_play_stands_at_its_row_and_upcard_in_its_colour(odd_table):
    axes = drawn(odd_table)
    fills = {
        tuple(np.round(box.get_center(), 4)): to_hex(box.get_facecolor())
        for box in axes.patches
        if isinstance(box, Rectangle) and box.get_facecolor()[3]
    }
    labels = {t.get_position(): t.get_text() for t in axes.texts if t.get_weight() == "bold"}
    plays = [t for t in axes.texts if re.fullmatch("[-SHDPR][shdpr]*", t.get_text())][:360]
    rows = [*map(str, range(4, 21)), "12", *(f"A,{n}" for n in range(2, 10))]
    rows += [f"{card},{card}" for card in odd_table.upcard.values]
    for text, ((row, upcard), play) in zip(plays, np.ndenumerate(odd_table.play), strict=True):
        x, y = text.get_position()
        left = labels[max(at for at in labels if at[1] == y and at[0] < x)]
        above = labels[max(at for at in labels if at[0] == x and at[1] < y)]
        assert (left, above) == (rows[row], odd_table.upcard.values[upcard])
        assert text.get_text() == (play or "-")
        is_dealt = np.isfinite(odd_table.ev.values[row, upcard]).any()
        fill = colours_of(play).fill if is_dealt else "#ffffff"
        assert fills[tuple(np.round((x, y), 4))] == fill


def test_cells_that_are_never_dealt_are_hatched_and_explained(gappy_table, exact_table):
    axes = drawn(gappy_table)
    assert sum(bool(patch.get_hatch()) for patch in axes.patches) == 73 + 1
    assert "never dealt from this shoe" in [text.get_text() for text in axes.texts]
    assert not any(patch.get_hatch() for patch in drawn(exact_table).patches)


def test_the_fullest_card_fits_a4_and_letter_and_no_words_collide(odd_table):
    odd_table.attrs |= {"method": "simulate", "seed": str(2**128)}
    assert_fits(drawn(odd_table))


@pytest.mark.parametrize(
    ("game", "code"),
    [
        ("free-bet", "FP"),
        ("6D H17 LS HOLE A-9,T", "Hole card T"),
        pytest.param("spanish-21 H17", "Rs", marks=pytest.mark.slow),
        pytest.param("infinite-blackjack", "Ds4", marks=pytest.mark.slow),
        pytest.param("double-exposure", "A,A", marks=pytest.mark.slow),
        pytest.param("HOLE A-3,4-9,T", "Hole card 4-9", marks=pytest.mark.slow),
        pytest.param("spanish-21 HOLE A-9,T", "Rs", marks=pytest.mark.slow),
    ],
)
def test_so_does_that_of_a_game_with_more_rows_or_columns(game, code):
    axes = drawn(solve(Rules.parse(game), method="exact"))
    assert_fits(axes)
    assert code in [text.get_text() for text in axes.texts]


def test_the_counts_of_a_shoe_stay_in_their_column():
    shoe = (50, 40, 40, 20, 30, 50, 60, 70, 60, 270)
    assert_fits(drawn(solve(Rules(shoe=shoe), method="exact")))


def assert_fits(axes):
    assert (axes.figure.get_size_inches() <= (8.27, 11)).all()
    boxes = [text.get_window_extent() for text in axes.texts if text.get_text()]
    printable = axes.figure.bbox.padded(-0.25 * axes.figure.dpi)
    assert all(printable.contains(*corner) for box in boxes for corner in box.corners())
    lows, highs = (np.array([box.get_points()[end] for box in boxes]) for end in (0, 1))
    reaches = (lows[:, None] <= highs).all(axis=-1)
    assert (reaches & reaches.T).sum() == len(boxes)  # Each overlaps only itself.


def test_ties_are_marked_and_explained(rough_table, exact_table):
    axes = drawn(rough_table)
    assert sum(patch.get_gid() == "tie" for patch in axes.patches) == rough_table.tie.sum() + 1
    assert "a tie: too close to call" in [text.get_text() for text in axes.texts]
    assert not any(patch.get_gid() == "tie" for patch in drawn(exact_table).patches)


def test_the_card_states_the_rules_the_legend_and_the_edge(exact_table):
    assert {text.get_text() for text in drawn(exact_table).texts} >= {
        "2D S17 DOA DAS SP4 NRSA NHSA NS PEEK 3:2",
        "Dealer stands on soft 17",
        "double, else stand",
        "House edge 0.193%",
        "You lose $0.19 per $100 bet, from a fresh shoe",
    }


def test_saving_a_card_draws_it_only_once(exact_table):
    figure = plot(exact_table)
    draws = []
    figure.canvas.mpl_connect("draw_event", draws.append)
    figure.savefig(io.BytesIO(), format="svg")
    assert len(draws) == 1


def test_the_edge_says_whose_it_is_and_how_sure(rough_table):
    table = rough_table.assign(round_ev=0.0125, round_stderr=0.001)
    assert edge_of(table) == (
        "Player's edge 1.250%",
        "You win $1.25 per $100 bet",
        "± 0.196% (95% confidence)",
    )
    narrow = table.assign(round_ev=-0.0019253, round_stderr=6e-6)
    assert edge_of(narrow) == (
        "House edge 0.1925%",
        "You lose $0.19 per $100 bet",
        "± 0.0012% (95% confidence)",
    )
    with pytest.raises(InputError, match="confidence"):
        edge_of(table.assign_attrs(confidence="high"))


@pytest.mark.parametrize(
    ("shorthand", "words"),
    [
        (
            "classroom INF",
            "Infinite decks; Dealer stands on soft 17; A two-card 21 is an ordinary 21; "
            "No doubling; No splitting; No surrender",
        ),
        (
            "1D H17 6:5 ENHC D10 NDAS SP2 HSA ES",
            "1 deck; Dealer hits soft 17; Blackjack pays 6:5; No peek for blackjack; "
            "Blackjack takes doubles and splits too; "
            "Double on 10 or 11 only; No double after a split; Split to 2 hands; "
            "Split aces may draw; Early surrender",
        ),
    ],
)
def test_rules_in_words(shorthand, words):
    assert "; ".join(rules_in_words(Rules.parse(shorthand))) == words


def test_the_pdf_is_one_page_and_always_the_same_bytes(exact_table, written):
    content = written(exact_table, ".pdf").read_bytes()
    assert len(re.findall(rb"/Type /Page\b", content)) == 1
    assert written(exact_table, ".pdf").read_bytes() == content


def test_an_attribute_is_neither_markup_nor_mathematics(rough_table, written):
    table = rough_table.assign_attrs(seed=r"--><script>$\nope$</script>")
    tags = {
        node.tag.rpartition("}")[2] for node in ElementTree.parse(written(table, ".svg")).iter()
    }
    assert "svg" in tags
    assert "script" not in tags
