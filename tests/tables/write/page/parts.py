"""Finding things on the page."""

from .webdriver import until

PHONE = {"has_touch": True, "is_mobile": True}


def cell(page, hand, upcard):
    return page.locator(at(hand, upcard))


def values(page):
    return [text.split("\t") for text in page.locator("#values tbody tr").all_inner_texts()]


def outlined(page):
    return page.locator("#blocks td").evaluate_all(
        """all => all.filter(td => getComputedStyle(td).outlineStyle != 'none')
            .map(td => td.ariaLabel)"""
    )


# These work in every browser.


def at(hand, upcard):
    return f'td[aria-label^="{hand} against {upcard}:"]'


def texts(page, selector):
    return page.evaluate(
        "selector => [...document.querySelectorAll(selector)].map(each => each.textContent)",
        selector,
    )


def text(page, selector):
    return " ".join(" ".join(texts(page, selector)).split())


def wait_for(page, selector, words):
    until(lambda: words in text(page, selector))


def is_in_view(page, selector):
    """Whole, and with nothing over its middle."""
    return page.evaluate(
        """selector => {
            const target = document.querySelector(selector);
            const { left, right, top, bottom } = target.getBoundingClientRect();
            const onTop = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
            const fits = Math.min(left, top, innerWidth - right, innerHeight - bottom) > -1;
            return fits && target.contains(onTop);
        }""",
        selector,
    )


def enlarge_type(page):
    page.evaluate("() => { document.documentElement.style.fontSize = '150%'; }")


def practise(page, group="all"):
    page.click("#views [value=practice]")
    page.click(f"#groups [value={group}]")


# It passes over hands unanswered, by the button that a player sees only after an answer.
_DEALING = """([hands, until]) => {
    const texts = selector => [...document.querySelectorAll(selector)].map(x => x.textContent);
    const cards = selector => texts(selector).map(text => text.replace(/\\s|\\ufe0e/g, ""));
    const ranks = cards => cards.map(card => card.slice(0, -1).replace(/[JQK]/, "10")).join();
    const dealt = [];
    while (dealt.length < hands) {
        const [dealer, held] = [cards("#upcard .card"), cards("#held .card")];
        const hand = texts("#hand")[0].split(": ")[1];
        const marked = texts("#held .for-double:last-child").length > 0;
        const name = `${ranks(held)} v ${ranks(dealer)}`;
        dealt.push({ hand, dealer, held, marked, name, note: texts("#note")[0] });
        if (hands == 1 || name == until || `${hand} v ${ranks(dealer)}` == until) break;
        document.getElementById("next").click();
    }
    return dealt;
}"""


def deal(page, hands, until=None):
    """What is dealt, for so many hands, or until such as `7,8 v 2` or `hard 15 v 2` is."""
    return page.evaluate(_DEALING, [hands, until])


def on_the_table(page):
    """The hand that awaits its answer."""
    return deal(page, 1)[0]


def deal_until(page, name):
    assert len(deal(page, 50_000, name)) < 50_000
