import pytest
from playwright.sync_api import expect

from bjlab.tables import load
from support.reference import DATA
from support.slow import slow

from .parts import PHONE, cell, enlarge_type, is_in_view, outlined, text, values


def test_the_chart_is_there_even_without_scripts(odd_table, visit):
    page = visit(odd_table, java_script_enabled=False)
    plays = page.locator("#blocks td").all_inner_texts()
    assert plays == [play or "-" for play in odd_table.play.values.flat]
    expect(page.locator("header")).to_contain_text("Player's edge")


@pytest.mark.slow
def test_a_cell_tells_of_the_added_rows_that_it_stands_for(visit):
    page = visit(load(DATA / "format-2" / "table.nc"))
    cell(page, "soft 19", "10").hover()
    expect(page.locator("#headline")).to_contain_text("stand; hit with 6 cards or more")
    expect(page.locator("#verdict")).to_contain_text("6-card soft 19: hit, by 0.")
    cell(page, "doubled hard 6-16", "9").hover()
    expect(page.locator("#headline")).to_contain_text("doubled hard 16 against 9: rescue, else")
    assert [row[0] for row in values(page)] == ["rescue", "stand"]


def test_pointing_shows_each_value_its_interval_its_trials_and_the_margin(rough_table, visit):
    page, stored = visit(rough_table), rough_table.sel(hand="pair 8", upcard="6")
    cell(page, "pair 8", "6").hover()
    expect(page.locator("#headline")).to_have_text("pair 8 against 6: split")
    assert [row[0] for row in values(page)] == ["split", "stand", "hit", "double"]
    for action, ev, interval, trials in values(page):
        value = stored.sel(action=action)
        assert float(ev) == pytest.approx(value.ev.item(), abs=5e-6)
        reach = (value.ci_high - value.ev).item()
        assert float(interval.removeprefix("± ")) == pytest.approx(reach, abs=5e-6, rel=0)
        assert trials == f"{value.trials.item():,}"
    margin = (stored.ev.loc["split"] - stored.ev.loc["stand"]).item()
    words, shown = page.locator("#verdict").inner_text().rstrip(".").split(": ")
    assert words == "Margin over stand, the next best"
    assert float(shown) == pytest.approx(margin, abs=5e-6)


@pytest.mark.slow
def test_a_narrow_interval_keeps_two_figures(rough_table, visit):
    narrow = {"ci_low": rough_table.ev - 3.7e-6, "ci_high": rough_table.ev + 3.7e-6}
    page = visit(rough_table.assign(**narrow, round_ev=-0.0019253, round_stderr=5e-6))
    cell(page, "hard 16", "10").hover()
    ev = rough_table.ev.loc["hard 16", "10", values(page)[0][0]].item()
    assert values(page)[0][1:3] == [f"{ev:+.7f}", "± 0.0000037"]
    expect(page.locator("header")).to_contain_text("House edge 0.19253% ± 0.00098%")


def test_an_exact_page_has_no_columns_for_intervals_or_trials(odd_table, visit):
    page = visit(odd_table)
    cell(page, "hard 16", "10").hover()
    assert values(page)[0] == ["surrender", "-0.50000"]
    assert page.locator("#values th").all_inner_texts() == ["Action", "EV"]


@pytest.mark.slow
def test_a_click_pins_a_cell_while_the_pointer_crosses_to_the_panel(exact_table, visit):
    page = visit(exact_table, 1280, 800)
    headline, pinned = page.locator("#headline"), cell(page, "hard 16", "10")
    pinned.click()
    panel = page.locator("#details").bounding_box()
    page.mouse.move(panel["x"] + 20, panel["y"] + 90, steps=12)
    expect(headline).to_have_text("hard 16 against 10: hit")
    assert outlined(page) == ["hard 16 against 10: hit"]
    pinned.click()
    cell(page, "soft 16", "A").hover()
    assert outlined(page) == ["soft 16 against A: hit"]
    page.mouse.down(click_count=2)  # A browser may count a quick click elsewhere as the second.
    page.mouse.up(click_count=2)
    assert page.locator(".pinned").get_attribute("aria-label") == "soft 16 against A: hit"


def test_a_key_pins_a_cell_and_escape_lets_it_go(exact_table, visit):
    page = visit(exact_table)
    cell(page, "hard 9", "2").click()
    page.keyboard.press("ArrowDown")
    cell(page, "soft 16", "A").hover()
    assert outlined(page) == ["hard 10 against 2: double, else hit"]
    page.keyboard.press("Escape")
    cell(page, "soft 17", "A").hover()
    expect(page.locator("#headline")).to_contain_text("soft 17 against A")
    page.keyboard.press("Enter")
    expect(page.locator("#headline")).to_contain_text("hard 10 against 2")


@pytest.mark.slow
@pytest.mark.parametrize("width", [1100, 900])
def test_the_panel_never_covers_the_cell_that_is_aimed_at(width, rough_table, visit):
    page = visit(rough_table, width, 700)
    for hand, upcard in [("hard 20", "A"), ("pair 8", "2")]:
        aimed = cell(page, hand, upcard)
        for aim in (aimed.hover, aimed.click):
            aim()
            assert aimed.evaluate(
                """td => {
                    const { left, right, bottom } = td.getBoundingClientRect();
                    return td == document.elementFromPoint((left + right) / 2, bottom - 4);
                }"""
            )
        expect(page.locator("#values")).to_be_in_viewport(ratio=1)
        page.keyboard.press("Escape")


def test_the_keyboard_reaches_every_block_and_stops_at_the_edges(exact_table, visit):
    page = visit(exact_table)
    page.keyboard.press("Tab")
    expect(page.get_by_role("radio", name="Chart")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.get_by_role("switch")).to_be_focused()
    for keys, hand, upcard in [
        ("Tab ArrowUp ArrowLeft", "hard 4", "2"),
        ("ArrowDown ArrowRight", "hard 5", "3"),
        ("End ArrowRight", "hard 5", "A"),
        ("Tab", "soft 12", "2"),
        ("Tab", "pair 2", "2"),
        ("ArrowRight ArrowUp", "soft 20", "3"),
        ("Shift+Tab", "hard 5", "A"),
        ("Home", "hard 5", "2"),
    ]:
        for key in keys.split():
            page.keyboard.press(key)
        expect(cell(page, hand, upcard)).to_be_focused()
    expect(page.locator("#headline")).to_contain_text("hard 5 against 2:")


def test_with_no_pin_tab_shows_a_cell(exact_table, visit):
    page = visit(exact_table)
    page.get_by_role("switch").focus()
    for hand in ("hard 4", "soft 12"):
        page.keyboard.press("Tab")
        assert text(page, "#headline").startswith(f"{hand} against 2:")


@pytest.mark.slow
@pytest.mark.parametrize("size", [(360, 640), slow((1280, 400)), slow((740, 360))])
def test_the_panel_fits_with_type_half_as_large_again(size, rough_table, visit):
    page = visit(rough_table, *size)
    enlarge_type(page)
    cell(page, "pair 8", "10").click()
    assert is_in_view(page, "#details")
    for whole in ("#details", "html"):
        assert page.locator(whole).evaluate("all => all.scrollWidth <= all.clientWidth")


@pytest.mark.slow
def test_the_page_explains_its_terms_and_its_shoe(gappy_table, visit):
    page = visit(gappy_table)
    terms = page.locator("#terms dt").all_inner_texts()
    assert terms == ["Hard", "Soft", "Else", "EV", "Margin", "Shoe"]
    expect(page.locator("#terms")).to_contain_text("Soft 12 is a pair of aces")
    expect(page.locator("#terms")).to_contain_text("Aces: 5, 2s: 0, 3s: 4")
    expect(page.locator("#terms")).to_contain_text("ten-value cards: 27")


def test_ties_are_marked_for_the_eye_and_for_a_screen_reader(rough_table, visit):
    page = visit(rough_table)
    marked = page.locator("#blocks td").evaluate_all(
        "cells => cells.map(cell => getComputedStyle(cell, '::after').borderTopWidth != '0px')"
    )
    assert marked == rough_table.tie.values.ravel().tolist()
    ties = page.get_by_role("gridcell", name="a tie")
    assert ties.count() == sum(marked) > 0
    ties.first.hover()
    expect(page.locator("#verdict")).to_contain_text("too close to call")


@pytest.mark.parametrize(("width", "table"), [(320, "odd_table"), slow(390, "rough_table")])
def test_on_a_phone_the_tapped_cell_and_its_details_are_both_in_view(width, table, visit, request):
    page = visit(request.getfixturevalue(table), width, **PHONE)
    for hand, upcard in [("hard 4", "2"), ("hard 16", "A"), ("pair A", "A")]:
        tapped = cell(page, hand, upcard)
        tapped.evaluate("cell => cell.scrollIntoView({block: 'center'})")
        page.evaluate("scrollBy(0, -150)")  # Low enough for the details to grow over it
        tapped.tap()
        expect(page.locator("#headline")).to_contain_text(f"{hand} against {upcard}:")
        expect(page.locator("#values")).to_be_in_viewport(ratio=1)
        own, details = tapped.bounding_box(), page.locator("#details").bounding_box()
        assert 0 <= own["y"] <= details["y"] - own["height"] + 1
        assert page.evaluate("document.documentElement.scrollWidth") == width
        # It may rise to where the cell was, and a quick tap there would be a double one.
        page.get_by_role("button", name="Close").click()
        expect(page.locator("#details")).to_be_hidden()


def test_on_a_phone_the_upcards_stay_in_view(exact_table, visit):
    page = visit(exact_table, 390, **PHONE)
    cell(page, "hard 15", "2").evaluate("cell => cell.scrollIntoView()")
    expect(cell(page, "hard 5", "2")).not_to_be_in_viewport()
    expect(page.locator(".hard thead th").last).to_be_in_viewport(ratio=0.9)


def test_an_attribute_stays_text(rough_table, visit):
    markup = "</p></script><b id=\"bold\">$script &amp; 'more'</b>"
    page = visit(rough_table.assign_attrs(seed=markup, bjlab_version=markup))
    assert page.locator("footer").inner_text().count(markup) == 2
    assert page.locator("#bold").count() == 0


def test_the_panel_starts_at_its_top_for_each_cell(solved, visit):
    page = visit(solved("spanish-21"), 360, 320)
    cell(page, "hard 14", "4").click()
    assert page.locator("#details").evaluate("panel => (panel.scrollTop = 60, panel.scrollTop)") > 0
    page.keyboard.press("ArrowRight")
    assert page.locator("#details").evaluate("panel => panel.scrollTop") == 0


@pytest.mark.parametrize("size", [(360, 640), (740, 360)])
def test_the_panel_never_covers_the_cell_that_has_the_focus(size, solved, visit):
    page = visit(solved("spanish-21"), *size)
    cell(page, "hard 16", "6").click()
    for key in ["Tab"] * 3 + ["Shift+Tab"] * 3 + ["ArrowDown"] * 8 + ["ArrowUp"] * 12:
        page.keyboard.press(key)
        assert is_in_view(page, "td:focus"), key


@pytest.mark.parametrize("key", ["Enter", "Escape"])
def test_closing_the_panel_gives_the_focus_back_to_its_cell(key, exact_table, visit):
    page = visit(exact_table, 360)
    cell(page, "soft 18", "9").click()
    page.focus("#close")
    page.keyboard.press(key)
    expect(page.locator("#details")).to_be_hidden()
    expect(cell(page, "soft 18", "9")).to_be_focused()


@pytest.mark.parametrize("second_count", [1, 2])
def test_a_double_tap_on_close_opens_nothing(second_count, exact_table, visit):
    page = visit(exact_table, 360, **PHONE)
    cell(page, "hard 8", "2").tap()
    box = page.locator("#close").bounding_box()
    spot = box["x"] + 20, box["y"] + 20
    browser = page.context.new_cdp_session(page)  # It can say when each click happened.
    for count, delay in [(1, 0), (second_count, 0.2)]:
        for kind in ("mousePressed", "mouseReleased"):
            click = {"x": spot[0], "y": spot[1], "button": "left", "clickCount": count}
            browser.send(
                "Input.dispatchMouseEvent", {"type": kind, "timestamp": 2e9 + delay, **click}
            )
    assert page.evaluate("spot => document.elementFromPoint(...spot).tagName", [*spot]) == "TD"
    expect(page.locator("#details")).to_be_hidden()
    expect(cell(page, "hard 8", "2")).to_be_focused()
