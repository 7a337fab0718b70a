"""The page's main jobs, in Chromium, and with --slow in Firefox and WebKit too."""

import pytest

from support.slow import slow

from .parts import at, deal_until, is_in_view, practise, text, texts, wait_for

HIT, STAND, SPLIT = (f"#answers .{action}" for action in ("hit", "stand", "split"))


def pinned(page):
    return page.evaluate("() => document.querySelector('.pinned')?.ariaLabel.split(':')[0] ?? null")


def choose(page, rule, value, shorthand):
    page.click(f'#controls input[name={rule}][value="{value}"]')
    wait_for(page, "#shorthand", shorthand)


def test_the_chart_is_drawn_and_a_panel_names_the_hands_that_differ(solved, visit_in_each):
    table = solved("1D")
    page = visit_in_each(table)
    assert texts(page, "#blocks td") == table.play.values.ravel().tolist()
    page.hover(at("hard 12", "4"))
    wait_for(page, "#headline", "hard 12 against 4: stand")
    assert f"{table.ev.loc['hard 12', '4', 'hit'].item():+.5f}" in texts(page, "#values td")
    assert "two-card hands: With 10,2, hit beats stand by 0.018." in text(page, "#verdict")
    assert "With three or more cards, stand on hard 16 against 10." in text(page, "#notes")
    assert "On your first two cards, hit 10,2 against 4" in text(page, "#notes")


@pytest.mark.parametrize("width", [slow(1280), 700])
def test_a_double_click_pins_and_only_the_arrows_move_the_pin(width, solved, visit_in_each):
    page = visit_in_each(solved("1D"), width)
    page.dblclick(at("hard 15", "7"))  # Where the panel rises, it does so under the pointer.
    assert pinned(page) == "hard 15 against 7"
    for key in ("Tab", "Shift+Tab", "Shift+Tab", "Tab"):
        page.keyboard.press(key)
        assert pinned(page) == "hard 15 against 7"
    page.keyboard.press("ArrowRight")
    assert pinned(page) == "hard 15 against 8"
    page.keyboard.press("Escape")
    assert pinned(page) is None


@pytest.mark.slow
def test_the_best_play_for_the_cards_is_right_and_so_is_the_charts(solved, visit_in_each):
    page = visit_in_each(solved("1D"))
    practise(page, "hard")
    for cards, button, words in [
        ("2,10", HIT, "Right: with these cards, hit beats stand by 0.018 bets, though the chart"),
        ("2,10", STAND, "Right by the chart, but with these cards, hit beats stand by 0.018"),
        ("5,7", HIT, "The chart says stand. To hit costs"),
    ]:
        deal_until(page, f"{cards} v 4")
        page.click(button)
        assert text(page, "#feedback").startswith(words)
        page.keyboard.press("Enter")
    assert text(page, "#score").startswith("2 of 3 right")


def test_enter_deals_wherever_the_focus_is(solved, visit_in_each):
    page = visit_in_each(solved("1D"))
    practise(page)
    for selector in ("h1", "#views [value=practice]", "#score"):
        page.keyboard.press("s")
        assert text(page, "#feedback") != "What is your play?"
        page.click(selector)
        page.keyboard.press("Enter")
        assert text(page, "#feedback") == "What is your play?"
    assert " of 3 right" in text(page, "#score")


@pytest.mark.slow
def test_the_dealers_card_stays_in_view_on_a_phone_on_its_side(solved, visit_in_each):
    page = visit_in_each(solved("spanish-21"), 740, 360)
    practise(page, "added")
    page.click(STAND)
    for selector in ("#upcard .card", "#held", "#answers", "#feedback", "#next", "#note"):
        assert is_in_view(page, selector), selector


@pytest.mark.slow
def test_each_game_keeps_its_record_through_a_change_of_rules_and_a_reload(games, visit_in_each):
    page = visit_in_each(games)
    practise(page, "pair")
    deal_until(page, "pair 10 v 10")
    page.click(SPLIT)
    score = text(page, "#score")
    choose(page, "decks", "6", "6D")
    assert (text(page, "#score"), text(page, "#missed-count")) == ("", "0")
    choose(page, "decks", "1", "1D")
    page.reload()
    practise(page, "missed")
    assert score.startswith("0 of 1 right") and text(page, "#score") == score
    assert text(page, "#hand") == "Your hand: pair 10"


def test_the_address_holds_the_game_through_a_reload_back_and_a_bookmark(games, visit_in_each):
    page = visit_in_each(games)
    choose(page, "decks", "6", "6D S17")
    choose(page, "soft17", "hit", "6D H17")
    bookmark = page.evaluate("() => location.href")
    assert bookmark.endswith("#decks=6&soft17=hit")
    page.reload()
    wait_for(page, "#shorthand", "6D H17")
    page.go_back()
    wait_for(page, "#shorthand", "6D S17")
    assert texts(page, "#controls label:has(:checked)") == ["6", "stand"]
    page.goto("about:blank")
    page.goto(bookmark)
    wait_for(page, "#shorthand", "6D H17")
    assert (
        texts(page, "#blocks td") == games.play.sel(decks=6, soft17="hit").values.ravel().tolist()
    )
    assert "6D H17" in page.evaluate("() => document.title")


@pytest.mark.slow
def test_hold_changes_the_comparison_at_once(games, visit_in_each):
    page = visit_in_each(games)
    choose(page, "decks", "2", "2D")
    assert texts(page, "td.changed")
    page.click("#hold")
    wait_for(page, "#changes", "This is the game that the others are compared with")
    assert not texts(page, "td.changed")
    choose(page, "decks", "6", "6D")
    choose(page, "soft17", "hit", "6D H17")
    page.reload()
    wait_for(page, "#changes", "from “Decks: 2; Dealer on soft 17: stand”")
    choose(page, "soft17", "stand", "6D S17")
    page.click("#hold")
    wait_for(page, "#changes", "3 cells changed from “Dealer on soft 17: hit”")


def test_a_reload_stays_in_practice_and_in_its_group(games, visit_in_each):
    page = visit_in_each(games)
    practise(page, "soft")
    choose(page, "decks", "6", "6D")
    page.reload()
    wait_for(page, "#shorthand", "6D")
    assert is_in_view(page, "#deal") and text(page, "#hand").startswith("Your hand: soft")
    page.click("#views [value=chart]")
    page.reload()
    wait_for(page, "#shorthand", "6D")
    assert is_in_view(page, at("hard 4", "2"))
