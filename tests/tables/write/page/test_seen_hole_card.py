import re

import pytest
from playwright.sync_api import expect

from bjlab.solver import sweep

from .parts import PHONE, at, cell, is_in_view, outlined, practise, text, texts, values


def dealer_in_practice(page):
    page.get_by_role("radio", name="Practice").check()
    cards = page.locator("#upcard .card").all_inner_texts()
    seen = page.locator("#dealer").inner_text().removeprefix("Dealer: ")
    return seen, [re.sub("[JQK]", "10", card.split()[0]) for card in cards]


def test_double_exposure_fits_a_phone_and_deals_both_cards(solved, visit):
    table = solved("double-exposure")
    page = visit(table, 360, **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("#blocks td").count() == table.play.size
    cell(page, "hard 16", "soft 14").tap()
    evs = table.ev.loc["hard 16", "soft 14"]
    assert values(page) == [[name, f"{evs.loc[name].item():+.5f}"] for name in ("stand", "hit")]
    seen, cards = dealer_in_practice(page)
    points = sum(1 if card == "A" else int(card) for card in cards)
    assert seen == (f"soft {points + 10}" if "A" in cards else f"hard {points}")


@pytest.mark.slow
def test_keys_and_a_sweep_follow_each_groups_own_columns(visit):
    page = visit(sweep(vary={"hole_card": ["hidden", "A-9,T"]}))
    page.get_by_role("radio", name="A-9,T").check()
    expect(page.locator("#changes")).to_contain_text("other columns")
    cell(page, "pair A", "A with A-9").click()
    for key, place in (
        ("ArrowDown", "10 with T"),
        ("ArrowRight", "10 with T"),
        ("Home", "2 with T"),
    ):
        page.keyboard.press(key)
        assert outlined(page) == [f"hard 4 against {place}: hit"]
    seen, cards = dealer_in_practice(page)
    assert seen == " with ".join(cards)


def test_on_a_phone_each_section_is_titled_by_its_columns_and_a_button_jumps_to_it(solved, visit):
    page = visit(solved("double-exposure"), 360, **PHONE)
    totals = ["hard 4 to 11", "hard 12 to 20", "soft 12 to 20"]
    assert texts(page, "#blocks h2") == [f"Dealer has {each}" for each in totals]
    assert set(texts(page, "#blocks thead th:first-child")) == {"You"}
    for each in reversed(totals):
        assert is_in_view(page, "nav")
        page.get_by_role("button", name=each).tap()
        assert is_in_view(page, at("hard 4", each.split(" to ")[0]))


def test_the_names_of_groups_are_explained_on_the_chart_and_in_practice(solved, visit):
    page = visit(solved("HOLE A-9,T"), 360, **PHONE)
    meanings = "A-9 is any card from an ace to 9; T is a ten-value card (10, J, Q or K)."
    assert meanings in text(page, "#notes")
    practise(page)
    assert meanings in text(page, "#note") and is_in_view(page, "#note")


@pytest.mark.parametrize(("width", "media"), [(320, "screen"), (1280, "screen"), (700, "print")])
def test_no_label_of_a_row_is_cut_off(width, media, solved, visit):
    page = visit(solved("double-exposure"), width)
    page.emulate_media(media=media)
    cut_off = page.locator("#blocks th").evaluate_all(
        "all => all.filter(th => th.scrollWidth > th.clientWidth).map(th => th.textContent)"
    )
    assert cut_off == []


@pytest.mark.parametrize("height", range(850, 1151, 100))
def test_in_print_a_heading_is_on_the_page_of_its_tables(height, solved, visit):
    page = visit(solved("HOLE A-3,4-6,7-9,T"), 700)
    page.emulate_media(media="print")
    # Columns break by the same rules as pages do, and a script can see where.
    page.evaluate(
        """height => Object.assign(document.body.style,
            { height: `${height}px`, columnWidth: "700px", columnGap: 0, columnFill: "auto" })""",
        height,
    )
    sheets = page.locator("#blocks section").evaluate_all(
        """all => all.map(section => [...section.children]
            .map(part => Math.floor((part.getBoundingClientRect().left + 50) / 700)))"""
    )
    assert all(len(set(section)) == 1 for section in sheets)
    assert sheets[0] != sheets[-1]
