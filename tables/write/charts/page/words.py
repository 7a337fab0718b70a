"""What the page explains: its legend, sections and terms, and the rules that its controls vary."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from ....game.actions import Action, actions_of
from ....game.cards import TEN, parse_cards
from ....game.definition import Hand, actions
from ....game.fields import DECLARED
from ....game.hole_groups import SHOWN
from ....game.rules import Rules
from ....strategy.cells import three_card_rows
from ..captions import block_note, choices_once_doubled, explain_hole_groups, plain_code
from ..compact import HEADINGS, Code, codes_in
from ..layout import Layout, Panel

_CARDS = ("aces", "2s", "3s", "4s", "5s", "6s", "7s", "8s", "9s", "ten-value cards")

_HARD = "A total in which no ace counts as 11. A pair has a row of its own."
_SOFT = (
    "A total in which an ace counts as 11, so that one more card cannot bust it. "
    "A,7 is any soft 18. Soft 12 is a pair of aces that cannot be split."
)
_EV = "The mean result of taking an action and then following the chart, per initial bet."
_MARGIN = "The EV of the play minus that of the next best action, as a mean over the cell's hands."
_DOUBLED = "Such a row is played after any double. Its values are for a hand that has doubled once."
_SUITS = "Suits are ignored: the bonuses for 6,7,8 and 7,7,7 count at their average."

# The cases in which a game may forbid an action, each with a hand on which to try it
_THREE_CARDS = Hand(parse_cards("2,3,6"))
_SPLIT = Hand(parse_cards("8,3"), hands=2)
_MAY_BE_FORBIDDEN = {
    "a double on three cards or more": (_THREE_CARDS, Action.DOUBLE),
    "a double after a split": (_SPLIT, Action.DOUBLE),
    "a surrender after a hit or a split": (_THREE_CARDS, Action.SURRENDER),
}


class Key(NamedTuple):
    """An entry of the legend."""

    codes: list[Code]
    meaning: str


def make_legend(layout: Layout) -> list[Key]:
    """List just the codes that cells show. Those with digits, such as `S4`, get their own entry."""
    shown = [code for panel in layout.panels for code in codes_in(layout.blocks_in(panel))]
    plays_and_digits = {(plain_code(code), code.hits_from) for code in shown}
    legend = []
    for key, meaning in layout.keys.items():
        digits = sorted(digit for play, digit in plays_and_digits if play == key)
        is_mark = key.text is not None  # For a tie, or a cell that is never dealt
        is_shown_without_digit = 0 in digits
        if is_mark or is_shown_without_digit:
            legend.append(Key([key], meaning))
        if with_digits := [key._replace(hits_from=digit) for digit in digits if digit]:
            legend.append(Key(with_digits, f"{meaning}; hit from that many cards"))
    return legend


class SectionTitle(NamedTuple):
    full: str
    short: str  # For the button that jumps to it


def name_section(panel: Panel, layout: Layout, rules: Rules) -> SectionTitle:
    """Title a section by its columns, as in `Dealer has hard 4 to 11`, or by its hole cards."""
    if rules.hole_card != SHOWN:
        return SectionTitle(panel.title, panel.title.removeprefix("Hole card "))
    first_total = layout.columns[panel.columns[0]]
    last_points = layout.columns[panel.columns[-1]].split()[-1]
    totals = f"{first_total} to {last_points}"
    return SectionTitle(f"Dealer has {totals}", totals)


def define_terms(rules: Rules, layout: Layout) -> dict[str, str]:
    """Write the glossary at the foot of the page."""
    terms = {"Hard": _HARD, "Soft": _SOFT}
    if meaning := _define_else(rules, layout):
        terms["Else"] = meaning
    terms |= {"EV": _EV, "Margin": _MARGIN}
    if Action.DOUBLE in choices_once_doubled(rules):
        terms["After doubling"] = _DOUBLED
    if rules.shoe is not None:
        counts = ", ".join(f"{cards}: {n:,}" for cards, n in zip(_CARDS, rules.shoe, strict=True))
        terms["Shoe"] = f"The ten numbers in the rules count its cards. {counts.capitalize()}."
    return terms


def _define_else(rules: Rules, layout: Layout) -> str | None:
    """Explain "else" by what this game forbids, if any of its plays has an else."""
    plays = [code for code in layout.keys if len(code.play) > 1]
    if not plays:
        return None
    wanted = {action for code in plays if not code.doubled for action in actions_of(code.play)}
    cases = [
        words
        for words, (hand, action) in _MAY_BE_FORBIDDEN.items()
        if action in wanted and action not in actions(rules, hand, TEN)
    ]
    meaning = "What to do when the first action is not allowed"
    meaning += f", as with {', or '.join(cases)}." if cases else "."
    if Action.DOUBLE in actions(rules, _THREE_CARDS, TEN):
        meaning += " In this game you may double on any number of cards."
    if three_card_rows(rules):
        meaning += " For a total, it is the better of hit and stand on three cards."
    return meaning


def write_practice_notes(rules: Rules) -> dict[str, str]:
    """Write what Practice says under a hand of each block."""
    for_every_hand = explain_hole_groups(rules)
    if rules.bonuses:
        for_every_hand.append(_SUITS)
    return {name: " ".join([block_note(name, rules), *for_every_hand]).strip() for name in HEADINGS}


class Control(NamedTuple):
    """The buttons that vary one rule."""

    rule: str
    caption: str
    values: list[str]


def make_control(rule: str, labels: list[Any]) -> Control:
    return Control(rule, DECLARED[rule].label, list(map(_name_value, labels)))


def _name_value(value: Any) -> str:
    """Put a sweep's label in words. No Charlie is labelled 0, and decks may be floats."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return "infinite" if value == math.inf else f"{value:g}"
    return str(value or "none").replace("-and-", " and ")
