import io
import re
from contextlib import contextmanager

import pytest
from matplotlib.colors import to_rgb
from PIL import Image
from playwright.sync_api import expect

from bjlab.tables.game.actions import Action
from bjlab.tables.write.palette import (
    DARK_COLOURS,
    FORCED_DARK_FILLS,
    FORCED_DARK_SHADES,
    SHADES,
    colours_of,
)

from .parts import cell, outlined


def css(colour):
    return "rgb({}, {}, {})".format(*(round(255 * part) for part in to_rgb(colour)))


def painted(page, locator):
    """The colour that is really drawn, left of the text."""
    with Image.open(io.BytesIO(page.screenshot(clip=locator.bounding_box()))) as image:
        return "#{:02x}{:02x}{:02x}".format(*image.getpixel((5, image.height // 2))[:3])


@contextmanager
def darkened_by_force(page):
    browser = page.context.new_cdp_session(page)
    browser.send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    try:
        yield
    finally:
        browser.send("Emulation.setAutoDarkModeOverride")


def assert_keeps_the_colours(page):
    assert painted(page, cell(page, "hard 17", "2")) == colours_of("S").fill
    assert painted(page, cell(page, "hard 11", "2")) == colours_of("Dh").fill


@pytest.mark.slow
def test_cells_that_are_never_dealt_look_like_neither_advice_nor_close_calls(gappy_table, visit):
    page, plain = visit(gappy_table), css("white")
    expect(page.locator("#plays")).to_contain_text("never dealt from this shoe")
    for shaded in (False, True):
        page.get_by_role("switch").set_checked(shaded)
        styles = page.locator("#blocks td").evaluate_all(
            """all => all.map(td => getComputedStyle(td))
                .map(style => [style.backgroundImage != 'none', style.backgroundColor])"""
        )
        never = gappy_table.ev.isnull().all("action").values.ravel().tolist()
        assert [hatched for hatched, _ in styles] == never
        assert [fill for hatched, fill in styles if hatched] == [plain] * 73
    cell(page, "hard 20", "2").hover()
    expect(page.locator("#headline")).to_have_text("hard 20 against 2: never dealt")
    expect(page.locator("#values")).to_be_hidden()
    expect(page.locator("#verdict")).to_contain_text("never deals")


def test_the_switch_shades_by_margin(exact_table, visit):
    page = visit(exact_table)
    close, clear = cell(page, "soft 18", "A"), cell(page, "hard 20", "6")
    expect(clear).to_have_css("background-color", css(colours_of("S").fill))
    page.get_by_role("switch").check()
    expect(close).to_have_css("background-color", css(SHADES[0].fill))
    expect(clear).to_have_css("background-color", css(SHADES[-1].fill))
    expect(page.get_by_text("under 0.01")).to_be_visible()
    expect(page.locator("#plays").get_by_text("double, else stand")).to_be_visible()
    page.get_by_role("switch").uncheck()
    expect(clear).to_have_css("background-color", css(colours_of("S").fill))


def test_the_print_is_one_light_page_with_both_keys_and_no_outline(exact_table, visit):
    page = visit(exact_table, scheme="dark")
    page.get_by_role("switch").check()
    cell(page, "hard 16", "10").click()
    page.get_by_role("radio", name="Practice").check()
    page.emulate_media(media="print")
    for shown in ("#plays", "#margins", "#blocks", "#terms"):
        expect(page.locator(shown)).to_be_visible()
    for hidden in ("#details", "#practice", "#views"):
        expect(page.locator(hidden)).to_be_hidden()
    expect(page.locator("body")).to_have_css("background-color", css("white"))
    expect(cell(page, "hard 16", "10")).to_have_css("box-shadow", "none")
    assert outlined(page) == []
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) == 1


def test_a_high_contrast_theme_keeps_the_colours_of_the_plays(exact_table, visit):
    assert_keeps_the_colours(visit(exact_table, forced="active"))


def test_the_dark_theme_keeps_them_even_where_pages_are_darkened_by_force(exact_table, visit):
    page = visit(exact_table, scheme="dark")
    assert_keeps_the_colours(page)
    assert painted(page, cell(page, "hard 5", "2")) == DARK_COLOURS[Action.HIT].fill
    expect(page.locator("body")).to_have_css("background-color", css("#14181f"))
    with darkened_by_force(page):
        assert_keeps_the_colours(page)


@pytest.mark.slow
def test_the_light_theme_darkened_by_force_has_fills_that_the_browser_spares(exact_table, visit):
    page = visit(exact_table)
    with darkened_by_force(page):
        assert painted(page, cell(page, "hard 17", "2")) == FORCED_DARK_FILLS[Action.STAND]
        assert painted(page, cell(page, "hard 11", "2")) == FORCED_DARK_FILLS[Action.DOUBLE]
        page.get_by_role("switch").check()
        assert painted(page, cell(page, "soft 18", "A")) == FORCED_DARK_SHADES[0]
        assert painted(page, cell(page, "hard 17", "6")) == FORCED_DARK_SHADES[-1]


def luminance(colour):
    """By WCAG 2, of such as `rgb(1, 2, 3)`."""
    parts = [int(part) / 255 for part in re.findall(r"\d+", colour)]
    red, green, blue = (x / 12.92 if x <= 0.04045 else ((x + 0.055) / 1.055) ** 2.4 for x in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_cell_that_is_never_dealt_is_legible_on_fill_and_hatch(scheme, gappy_table, visit):
    page = visit(gappy_table, scheme=scheme)
    ink, fill, hatching = cell(page, "hard 20", "2").evaluate(
        "td => ['color', 'backgroundColor', 'backgroundImage'].map(x => getComputedStyle(td)[x])"
    )
    for behind in (fill, re.search(r"rgb\(.*?\)", hatching)[0]):
        darker, lighter = sorted(map(luminance, (ink, behind)))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5
