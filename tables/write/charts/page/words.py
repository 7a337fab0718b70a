"""What the page explains: its terms, and the rules that its controls vary."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from ....game.actions import Action, actions_of
from ....game.cards import TEN, parse_cards
from ....game.definition import Hand, actions
from ....game.fields import DECLARED
from ....game.rules import Rules
from ....strategy.cells import three_card_rows
from ..captions import block_note, choices_once_doubled, plain_code
from ..compact import HEADINGS, Code, codes_in
from ..layout import Layout

_CARDS = ("aces", "2s", "3s", "4s", "5s", "6s", "7s", "8s", "9s", "ten-value cards")

_HARD = "A total in which no ace counts as 11. A pair has a row of its own."
_SOFT = (
    "A total in which an ace counts as 11, so that one more card cannot bust it. "
    "A,7 is any soft 18. Soft 12 is a pair of aces that cannot be split."
)
_EV = "The mean result of taking an action and then following the chart, per initial bet."
_MARGIN = "The EV of the play minus that of the next best action, as a mean over the cell's hands."
_DOUBLED = "Such a row is played after any double. Its values are for a hand that has doubled once."
_BY_TOTAL = "This table does not say which cards play otherwise, so it deals totals."

# Hands that would take an action if they could, each with what may keep it from that
_THREE_CARDS = Hand(parse_cards("2,3,6"))
_SPLIT = Hand(parse_cards("8,3"), hands=2)
_KEPT_FROM = {
    "a double on three cards or more": (_THREE_CARDS, Action.DOUBLE),
    "a double after a split": (_SPLIT, Action.DOUBLE),
    "a surrender after a hit or a split": (_THREE_CARDS, Action.SURRENDER),
}


class Key(NamedTuple):
    """An entry of the legend."""

    codes: list[Code]
    meaning: str


def keys(layout: Layout) -> list[Key]:
    """The layout's, with just the codes that cells show, and those with digits spelled out."""
    shown = [code for panel in layout.panels for code in codes_in(layout.blocks_in(panel))]
    digits = sorted({(plain_code(code), code.hits_from) for code in shown}, key=lambda x: x[1])
    entries = []
    for key, meaning in layout.keys.items():
        own = [key._replace(hits_from=digit) for code, digit in digits if code == key]
        if key.text is not None or key in own:
            entries.append(Key([key], meaning))
        if longer := [code for code in own if code.hits_from]:
            entries.append(Key(longer, f"{meaning}; hit from that many cards"))
    return entries


def terms(rules: Rules, layout: Layout) -> dict[str, str]:
    own = {"Hard": _HARD, "Soft": _SOFT, **_else(rules, layout), "EV": _EV, "Margin": _MARGIN}
    if Action.DOUBLE in choices_once_doubled(rules):
        own["After doubling"] = _DOUBLED
    if rules.shoe is not None:
        counts = ", ".join(f"{cards}: {n:,}" for cards, n in zip(_CARDS, rules.shoe, strict=True))
        own["Shoe"] = f"The ten numbers in the rules count its cards. {counts.capitalize()}."
    return own


def _else(rules: Rules, layout: Layout) -> dict[str, str]:
    """With only such cases as this game has, and only if some play has an else."""
    plays = [code for code in layout.keys if len(code.play) > 1]
    if not plays:
        return {}
    wanted = {action for code in plays if not code.doubled for action in actions_of(code.play)}
    cases = [
        words
        for words, (hand, action) in _KEPT_FROM.items()
        if action in wanted and action not in actions(rules, hand, TEN)
    ]
    meaning = "What to do when the first action is not allowed"
    meaning += f", as with {', or '.join(cases)}." if cases else "."
    if Action.DOUBLE in actions(rules, _THREE_CARDS, TEN):
        meaning += " In this game you may double on any number of cards."
    if three_card_rows(rules):
        meaning += " For a total, it is the better of hit and stand on three cards."
    return {"Else": meaning}


def practice_notes(rules: Rules, *, by_cards: bool) -> dict[str, str]:
    """What is said under a hand of each block."""
    notes = {name: block_note(name, rules) for name in HEADINGS}
    if not by_cards:
        return {name: f"{note} {_BY_TOTAL}".strip() for name, note in notes.items()}
    return notes | {"doubled": f"{notes['doubled']} The double's card lies across."}


class Control(NamedTuple):
    """The buttons that vary one rule."""

    rule: str
    caption: str
    values: list[str]


def control(rule: str, labels: list[Any]) -> Control:
    return Control(rule, DECLARED[rule].label, list(map(value_in_words, labels)))


def value_in_words(value: Any) -> str:
    """A label of a sweep, in which no Charlie is 0, and decks are floats if one is infinite."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return "infinite" if value == math.inf else f"{value:g}"
    return str(value or "none").replace("-and-", " and ")
