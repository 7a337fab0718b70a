"""`bjlab bust`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ...solver.valuing.bust import as_dataset, bust_figures, outcomes_of
from ...tables import Rules
from ...tables.game.cards import RANKS
from ...tables.game.dealer import TWENTY_TWO, has_peek, pushes_every_hand
from ...tables.game.definition import peek_comes_first, surrenders_before_peek
from ...tables.lazy import xr
from ...tables.reports.bust import dealers_peek, players_peek
from ...tables.results.kinds import BUST_CARDS, BUST_ODDS, RESULTS, STANDING_TOTALS
from ...tables.strategy.cells import HANDS, UPCARDS, columns_of
from ...tables.write.charts.panels import narrowed, panels_of
from .. import outputs
from ..options import NO_RULES, Json, Outputs, RuleOptions
from ..terminal.screen import columns, print_json, show

_PRINTED_TOTALS = [*(f"hard {points}" for points in range(12, 21)), STANDING_TOTALS[-1]]


def command(
    *,
    after_peek: bool = False,
    output: Outputs = (),
    json: Json = False,
    game: RuleOptions = NO_RULES,
) -> None:
    """Give exact bust odds, the player's and the dealer's, and the results of standing.

    Args:
        after_peek: Give the dealer's outcomes on the condition that there is no natural.
        output: .csv, .nc, .png, .svg or .pdf. May be repeated.
    """
    rules = game.resolve()
    outputs.prepare(BUST_ODDS.name, output)
    figures = bust_figures(rules, after_peek=after_peek)
    if not (output or json):
        return _show_odds(rules, figures)
    odds = as_dataset(rules, figures)
    with outputs.writing(odds, output):
        if json:
            return print_json(rules, **{str(name): _nested(array) for name, array in odds.items()})
        return _show_odds(rules, figures)


def _show_odds(rules: Rules, figures: dict[str, Any]) -> None:
    unseen, player = figures["player"], figures["player_by_upcard"]
    can_bust = (unseen > 0) | (player > 0).any(axis=1)
    hands = np.array(HANDS)[can_bust]
    first_choice = [upcard for upcard in RANKS if peek_comes_first(rules, upcard)]
    when = players_peek(rules, after=first_choice)
    show(
        f"Rules  {rules}",
        *_titled(f"The chance that one more card busts the hand, {when} (%)"),
        *_by_panel(rules, "Hand", hands, player[can_bust], unseen[can_bust]),
        "No other hand can bust: not a soft one, and not a total under 12.",
        "The column Any has no upcard seen, so it comes before any peek.",
    )
    _show_dealer(rules, figures)
    printed = figures["standing"][list(map(STANDING_TOTALS.index, _PRINTED_TOTALS))]
    for place, result in enumerate(RESULTS):
        show(*_titled(f"The chance to {result} by standing, {when} (%)"))
        show(*_by_panel(rules, "Total", _PRINTED_TOTALS, printed[..., place]))
    show("", _footnote(rules))


def _show_dealer(rules: Rules, figures: dict[str, Any]) -> None:
    seen = "Upcard" if columns_of(rules) == UPCARDS else "Dealer"
    when = dealers_peek(rules, figures["after_peek"])
    outcomes = [outcome.capitalize() for outcome in outcomes_of(rules)]
    lengths = [f"{cards} cards" for cards in BUST_CARDS]
    for name, title, heads, digits in (
        ("dealer", "How the dealer's hand ends", outcomes, 2),
        ("dealer_busts", "The dealer's busts by number of cards", lengths, 4),
    ):
        chances = np.vstack([figures[name], figures[f"{name}_overall"]])
        table = _percentages([seen, *heads], [*columns_of(rules), "All"], chances, digits)
        show(*_titled(f"{title}, {when} (%)"), table)
    if pushes_every_hand(rules, TWENTY_TWO):
        show("A 22 pushes, so Bust is 23 or more.")


def _footnote(rules: Rules) -> str:
    sentences = [
        "Lower totals stand much as 12 does, and soft totals much as hard ones;",
        "--json and -o give each.",
    ]
    if has_peek(rules):
        sentences.append("After the peek means given that the dealer has no natural.")
    if any(surrenders_before_peek(rules, upcard) for upcard in RANKS):
        sentences.append("Early surrender puts two cards before the peek, but a 21 comes after it.")
    return " ".join(sentences)


def _titled(title: str) -> tuple[str, Text]:
    return "", Text(title, style="bold underline")


def _by_panel(
    rules: Rules, corner: str, labels: Any, chances: np.ndarray, unseen: np.ndarray | None = None
) -> Iterator[RenderableType]:
    """Tables of `chances[row, column]`. Each starts with the column `unseen`, if there is one."""
    for panel in narrowed(panels_of(rules)):
        heads, own = list(panel.heads), chances[:, panel.columns]
        if unseen is not None:
            heads, own = ["Any", *heads], np.column_stack([unseen, own])
        if panel.title:
            yield Text(f"\n{panel.title}", style="bold")
        yield _percentages([corner, *heads], labels, own)


def _percentages(header: list[str], labels: Any, chances: np.ndarray, digits: int = 1) -> Table:
    rows = (
        [label, *("-" if np.isnan(x) else f"{100 * x:.{digits}f}" for x in row)]
        for label, row in zip(np.asarray(labels).tolist(), chances, strict=True)
    )
    table = columns(header, rows)
    table.collapse_padding = True
    return table


def _nested(array: xr.DataArray) -> Any:
    """Objects within objects, keyed by the labels of each dimension."""
    if not array.dims:
        return array
    return {part[array.dims[0]].item(): _nested(part) for part in array}
