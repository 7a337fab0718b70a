import pytest
from playwright.sync_api import expect

from bjlab.solver import sweep
from bjlab.tables import InputError
from support.slow import slow

from .parts import PHONE, at, cell, enlarge_type, is_in_view, text, wait_for


def choose(page, rule, value, shorthand):
    page.get_by_role("group", name=rule).get_by_role("radio", name=value, exact=True).check()
    expect(page.locator("#shorthand")).to_contain_text(shorthand)


def assert_shows(page, game, compared_with):
    assert page.locator("#blocks td").all_inner_texts() == game.play.values.ravel().tolist()
    ringed = page.locator("#blocks td").evaluate_all(
        "all => all.map(td => getComputedStyle(td).boxShadow.includes('224, 0, 154'))"
    )
    assert ringed == (game.play.values != compared_with.play.values).ravel().tolist()
    expect(page.locator("#changes")).to_contain_text(f"{sum(ringed)} cells changed")
    expect(page.locator("#edge")).to_contain_text(f"{abs(game.round_ev.item()):.3%}")


def test_a_control_shows_another_game_and_rings_the_cells_that_change(games, visit):
    page, six = visit(games), games.sel(decks=6)
    cell(page, "hard 11", "A").click()
    choose(page, "Decks", "6", "6D S17")
    assert_shows(page, six.sel(soft17="stand"), games.sel(decks=1, soft17="stand"))
    expect(page.locator("#headline")).to_have_text("hard 11 against A: hit")
    expect(page.locator("#was")).to_contain_text("double, else hit")
    choose(page, "Dealer on soft 17", "hit", "6D H17")
    assert_shows(page, six.sel(soft17="hit"), six.sel(soft17="stand"))
    expect(page.locator("#changes")).to_contain_text("hard 11 v A, soft 18 v 2, soft 19 v 6")
    answers = page.evaluate(
        "game.questions.find(q => q.hand == 'hard 11' && q.upcard == 'A').answers"
    )
    assert answers[0]["action"] == "double"


@pytest.mark.parametrize("size", [(360, 640), slow((740, 360))])
def test_on_a_phone_a_held_game_is_compared_with_in_view_of_the_controls(size, games, visit):
    page = visit(games, *size, **PHONE)
    assert is_in_view(page, "#controls") and is_in_view(page, at("hard 8", "A"))
    legend, chart = (page.locator(part).bounding_box() for part in ("#plays", "#blocks"))
    assert is_in_view(page, "#plays") and legend["y"] < chart["y"]
    page.get_by_role("switch", name="Hold").check()
    wait_for(page, "#changes", "This is the game")
    cell(page, "pair 8", "A").scroll_into_view_if_needed()
    page.select_option("select[name=decks]", "2")
    page.select_option("select[name=soft17]", "hit")
    wait_for(page, "#shorthand", "2D H17")
    assert is_in_view(page, "#controls") and is_in_view(page, at("pair 8", "A"))
    assert_shows(page, games.sel(decks=2, soft17="hit"), games.sel(decks=1, soft17="stand"))
    expect(page.locator("#changes")).to_contain_text("Decks: 1; Dealer on soft 17: stand")
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]
    enlarge_type(page)  # On a phone, whatever is too wide takes the panel off the screen with it.
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]


def test_an_address_that_names_no_game_of_the_page_is_said_to(games, visit):
    page = visit(games)
    page.evaluate("location.hash = 'decks=8&soft17=hit'")
    wait_for(page, "#shorthand", "1D H17")
    assert text(page, "#changes").startswith("This page has no game with decks=8.")


@pytest.mark.slow
def test_added_rows_come_and_go(visit):
    games = sweep(vary={"rescue": [False, True]}, jobs=1)
    page = visit(games)
    choose(page, "Rescue", "yes", "DDR")
    rescues = page.locator(".added td.surrender").count()
    assert page.locator(".added td.changed").count() == rescues > 0
    choose(page, "Rescue", "no", "3:2")
    expect(page.locator(".added")).to_have_count(0)
    expect(page.locator("#changes")).to_contain_text("This game does without")


def test_too_many_games_are_refused_before_any_is_solved(bjlab, games, written, monkeypatch):
    monkeypatch.setattr("bjlab.scripts.commands.sweep.sweep", pytest.fail)
    result = bjlab("sweep --vary decks=1..100 --vary split-hands=1..4 -o charts.HTML")
    assert result.refused("1 to 300 games, not 400")
    with pytest.raises(InputError, match="not 302"):
        written(games.isel(decks=[0] * 151).assign_coords(decks=range(151)), ".html")
