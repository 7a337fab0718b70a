"""What the page says is true of its own game."""

import pytest

from bjlab.solver import sweep
from bjlab.tables import load
from support.reference import DATA
from support.slow import slow

from .parts import cell, deal, deal_until, practise, text, texts, values, wait_for


@pytest.mark.slow
def test_else_is_explained_by_what_this_game_forbids(solved, visit):
    assert "a double on three cards or more." in text(visit(solved("1D")), "#terms")
    spanish = text(visit(solved("spanish-21")), "#terms")
    assert "three cards" not in spanish
    assert "surrender after a hit" in spanish and "double on any number of cards" in spanish


def test_a_named_game_has_its_name_in_the_heading_and_the_tab(solved, visit):
    page = visit(solved("free-bet"))
    assert text(page, "h1") == "Free Bet strategy"
    assert page.title().startswith("Free Bet strategy: 6D H17")


@pytest.mark.slow
def test_a_sweep_names_only_the_game_that_has_the_name(visit):
    page = visit(sweep(vary={"decks": [2, 4]}, jobs=1))
    page.click("[name=decks][value='4']")
    wait_for(page, "h1", "Vegas Strip strategy")
    assert page.title().startswith("Vegas Strip strategy: 4D")


@pytest.mark.parametrize("game", ["spanish-21", slow("free-bet"), slow("spanish-21 H17 DBL3")])
def test_the_legend_has_just_the_codes_that_the_cells_show(game, solved, visit):
    page = visit(solved(game))
    assert set(texts(page, "#plays .key")) - {""} == set(texts(page, "#blocks td"))


@pytest.mark.slow
def test_what_is_free_is_called_so(solved, visit):
    page = visit(solved("free-bet"))
    assert {"FP free split", "FDh free double, else hit", "FDp free double, else free split"} <= {
        *map(str.strip, texts(page, "#plays li"))
    }
    for hand, names in [
        ("pair 5", {"free double", "free split"}),
        ("pair 10", {"double", "split"}),
    ]:
        cell(page, hand, "6").hover()
        assert {row[0] for row in values(page)} == {"stand", "hit", *names}
    practise(page, "pair")
    deal_until(page, "pair 9 v 6")
    page.get_by_role("button", name="free split").click()
    assert text(page, "#feedback") == "Right: free split."


def test_a_rescue_is_called_so_and_each_added_block_has_its_note(solved, visit):
    page = visit(solved("spanish-21"))
    assert {"Rs rescue, else stand", "Rh surrender, else hit"} <= {
        *map(str.strip, texts(page, "#plays li"))
    }
    note = texts(page, ".added .note")[-1]
    assert "to rescue is" in note and note not in text(page, "#notes")
    assert page.locator(".added .note").count() == page.locator(".added").count()
    practise(page, "added")
    notes = {each["hand"].startswith("doubled"): each["note"] for each in deal(page, 100)}
    assert notes[True].startswith(note) and notes[False].startswith("The number of cards")


@pytest.mark.slow
def test_the_shading_says_that_it_leaves_out_longer_hands(solved, visit):
    for game, is_said in [("spanish-21", True), ("1D", False)]:
        page = visit(solved(game))
        page.get_by_role("switch").check()
        assert page.get_by_text("leave out longer hands").is_visible() == is_said


@pytest.mark.parametrize("version", [slow(1), 2])
def test_a_table_stored_without_exceptions_says_so_and_is_asked_by_totals(version, visit):
    page = visit(load(DATA / f"format-{version}" / "table.nc"))
    assert "solve this table again to see which" in text(page, "#notes")
    practise(page, "hard")
    deal_until(page, "hard 15 v 2")
    assert texts(page, "#held .card") == ["hard 15"]
    assert "does not say which cards play otherwise" in text(page, "#note")
