from pathlib import Path

import pytest
from matplotlib.figure import Figure

from bjlab.solver.strategy import chart_of
from bjlab.tables import Rules, load
from bjlab.tables.counting.index_card import (
    draw_index_card,
    index_layout,
    insurance_advice,
    tiers_of,
)
from bjlab.tables.counting.kinds import INDICES
from bjlab.tables.counting.systems import CountingSystem
from bjlab.tables.strategy.cells import HANDS, UPCARDS, Cell

RULES = Rules.parse("6D H17 LS")


def cell(hand, upcard):
    return Cell(HANDS.index(hand), UPCARDS.index(upcard))


@pytest.fixture(scope="module")
def indices():
    data = {
        **dict.fromkeys(("crossing", "stderr", "gain"), (0, 0, 0)),
        **dict.fromkeys(("insurance_crossing", "insurance_stderr", "insurance_gain"), 0),
        "hand": ["hard 15", "hard 12", "hard 15"],
        "upcard": ["10", "6", "10"],
        "index": [0, -3, 4],
        "play": ["Rh", "S", "Rs"],
        "below": ["H", "H", "Rh"],
        "insurance": 3,
        "chart": chart_of("basic", RULES).plays,
    }
    labels = {"row": list(HANDS), "column": list(UPCARDS)}
    made = {"seed": 1, "penetration": 0.75, "rounds": 1, "ramp": "0:1"}
    return INDICES.build(RULES, data, coords=labels, **made, **CountingSystem().settings)


def test_a_cell_lists_its_plays_from_the_highest_count_down(indices):
    tiers = {at: list(map(str, own)) for at, own in tiers_of(indices).items()}
    assert tiers[cell("hard 15", "10")] == ["Rs +4", "Rh 0", "H"]
    assert tiers[cell("hard 12", "6")] == ["S -3", "H"]
    assert tiers[cell("hard 11", "A")] == ["Dh"]
    assert insurance_advice(indices) == "Insure at +3 or above"


def test_the_card_fits_a4_and_letter_and_holds_every_index(indices):
    figure = Figure()
    draw_index_card(figure, indices)
    assert (figure.get_size_inches() <= (8.27, 11)).all()
    texts = {"".join(text.get_text().split()) for text in figure.axes[0].texts}
    assert texts >= {"Rs+4", "Rh0", "S-3"}


def test_the_card_says_why_16_against_10_is_not_the_published_play(indices):
    figure = Figure()
    draw_index_card(figure, indices)
    why = "hard 16 is Rs, not the published Rh"
    assert why in " ".join(text.get_text() for text in figure.axes[0].texts)
    assert why in " ".join(index_layout(indices).notes)
    published = indices.assign(chart=indices["chart"].str.replace("Rs", "Rh"))
    assert why not in " ".join(index_layout(published).notes)


def test_indices_stored_without_their_chart_leave_the_other_cells_empty():
    old = load(Path(__file__).parents[2] / "data/format-1/indices.nc")
    tiers = tiers_of(old).values()
    assert sum(len(own) - 1 for own in tiers) == old.sizes["entry"]
    assert {own[0].play for own in tiers if len(own) == 1} == {""}
