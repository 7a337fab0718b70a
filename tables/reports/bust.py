"""Bust odds: their report, their JSON, their rows, and a picture."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..game.actions import Action
from ..game.cards import ACE, RANK_NAMES, RANKS, TEN, Rank
from ..game.dealer import TWENTY_TWO, has_peek, may_have_natural, pushes_every_hand
from ..game.definition import peek_comes_first, surrenders_before_peek
from ..game.hole_groups import HIDDEN
from ..game.rules import Rules
from ..lazy import pd, xr
from ..registry import Views
from ..results.kinds import (
    BUST_CARDS,
    BUST_ODDS,
    OUTCOMES,
    OUTCOMES_WITH_22,
    RESULTS,
    STANDING_TOTALS,
)
from ..results.schema import rules_of
from ..strategy.cells import BLOCKS, HANDS, TOTALS, UPCARDS, columns_of
from ..write.charts.layout import narrowed, panels_of
from ..write.formats import csv_bytes, pictures
from ..write.labels import rules_in_brief
from ..write.palette import COLOURS, NAVY, SHADES, Colours
from ..write.report.document import Report
from ..write.report.parts import Block, Facts, Grid, Heading, number

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Figures = Mapping[str, Any]  # The variables of `BUST_ODDS`, as plain arrays

_LISTED_TOTALS = [*(f"hard {points}" for points in range(12, 21)), STANDING_TOTALS[-1]]
_COLUMNS = ("figure", "hand", "upcard", "outcome", "chance")
_OUTCOME_COLOURS = {
    "bust": COLOURS[Action.SURRENDER],
    "22": Colours("#a6a6a6", "#111111"),
    **dict(zip(OUTCOMES, (*SHADES, COLOURS[Action.STAND]), strict=False)),
}
_NARROWEST_LABELLED = 4.5  # Per cent
_HEIGHT = 4.4  # Inches
_INCHES_PER_BAR = 0.2


def outcomes_of(rules: Rules) -> tuple[str, ...]:
    """Name the ways in which the dealer's hand can end."""
    return OUTCOMES_WITH_22 if pushes_every_hand(rules, TWENTY_TWO) else OUTCOMES


def dealers_peek(rules: Rules, after_peek: bool) -> str:
    """Say whether the dealer's outcomes are before or after the peek."""
    if after_peek and may_have_natural(rules, ACE):
        return f"{'after the peek: ' if has_peek(rules) else ''}given no natural"
    return _peek_in_words(rules, peeked_under=[])


def _peek_in_words(rules: Rules, peeked_under: list[Rank]) -> str:
    """Say whether figures are before or after the peek, which has been made under these upcards."""
    if not has_peek(rules):
        return "with no peek"
    peeked = [RANK_NAMES[upcard] for upcard in (TEN, ACE) if upcard in peeked_under]
    if len(peeked) == 1:
        return f"after the peek under {peeked[0]} only"
    return "after the peek" if peeked else "before the peek"


def report_of_figures(rules: Rules, figures: Figures) -> Report:
    """Describe bust odds from their plain arrays, so that the command needs no xarray."""
    peek = _peek_in_words(rules, [upcard for upcard in RANKS if peek_comes_first(rules, upcard)])
    blocks = [
        _answer(rules, figures),
        Facts({"Rules": rules_in_brief(rules)}),
        *_player_blocks(rules, figures, peek),
        *_dealer_blocks(rules, figures),
        *_standing_blocks(rules, figures, peek),
        _footnote(rules),
    ]
    return Report("Bust odds", blocks)


def _report(odds: xr.Dataset) -> Report:
    rules = rules_of(odds)
    in_order = odds.reindex(
        hand=list(HANDS),
        upcard=list(columns_of(rules)),
        outcome=list(outcomes_of(rules)),
        total=list(STANDING_TOTALS),
        result=list(RESULTS),
    )
    return report_of_figures(rules, {str(name): array.values for name, array in in_order.items()})


def _answer(rules: Rules, figures: Figures) -> str:
    """Say how often the dealer busts, and how often a hard 12 and a hard 16 do."""
    bust = outcomes_of(rules).index("bust")
    by_column = np.nan_to_num(figures["dealer"][:, bust])
    most = by_column.argmax()
    at_most = f"{by_column[most]:.0%} when showing {columns_of(rules)[most]}"
    if "dealer_overall" in figures:
        answer = f"The dealer busts {figures['dealer_overall'][bust]:.0%} of hands, and {at_most}."
    else:
        answer = f"The dealer busts {at_most}."
    twelve, sixteen = (figures["player"][HANDS.index(hand)] for hand in ("hard 12", "hard 16"))
    if np.isnan(twelve + sixteen):  # The shoe cannot deal them.
        return answer
    return f"{answer} One more card busts {twelve:.0%} of your 12s, and {sixteen:.0%} of your 16s."


def _player_blocks(rules: Rules, figures: Figures, peek: str) -> Iterator[Block]:
    any_upcard = figures["player"]
    by_upcard = figures["player_by_upcard"]
    can_bust = (any_upcard > 0) | (by_upcard > 0).any(axis=1)
    hands = np.array(HANDS)[can_bust].tolist()
    yield Heading(f"The chance that one more card busts the hand, {peek} (%)")
    yield from _grids_by_panel(rules, "Hand", hands, by_upcard[can_bust], any_upcard[can_bust])
    yield (
        "No other hand can bust: not a soft one, and not a total under 12. "
        "The column Any has no upcard seen, so it comes before any peek."
    )


def _dealer_blocks(rules: Rules, figures: Figures) -> Iterator[Block]:
    peek = dealers_peek(rules, bool(figures["after_peek"]))
    corner = "Upcard" if columns_of(rules) == UPCARDS else "Dealer"

    def grid(name: str, heads: Sequence[str], digits: int) -> Grid:
        labels = list(columns_of(rules))
        rows = list(figures[name])
        if f"{name}_overall" in figures:
            labels.append("All")
            rows.append(figures[f"{name}_overall"])
        return _percentages([corner, *heads], labels, np.array(rows), digits)

    yield Heading(f"How the dealer's hand ends, {peek} (%)")
    yield grid("dealer", [outcome.capitalize() for outcome in outcomes_of(rules)], digits=2)
    if "dealer_busts" in figures:
        yield Heading(f"The dealer's busts by number of cards, {peek} (%)")
        yield grid("dealer_busts", [f"{cards} cards" for cards in BUST_CARDS], digits=4)
    if pushes_every_hand(rules, TWENTY_TWO):
        yield "A 22 pushes, so Bust is 23 or more."


def _standing_blocks(rules: Rules, figures: Figures, peek: str) -> Iterator[Block]:
    listed = figures["standing"][[STANDING_TOTALS.index(total) for total in _LISTED_TOTALS]]
    for place, result in enumerate(RESULTS):
        yield Heading(f"The chance to {result} by standing, {peek} (%)")
        yield from _grids_by_panel(rules, "Total", _LISTED_TOTALS, listed[..., place])


def _footnote(rules: Rules) -> str:
    sentences = [
        "Lower totals stand much as 12 does, and soft totals much as hard ones;",
        "--json and a .csv give each.",
    ]
    if has_peek(rules):
        sentences.append("After the peek means given that the dealer has no natural.")
    if any(surrenders_before_peek(rules, upcard) for upcard in RANKS):
        sentences.append("Early surrender puts two cards before the peek, but a 21 comes after it.")
    return " ".join(sentences)


def _grids_by_panel(
    rules: Rules,
    corner: str,
    labels: Sequence[str],
    chances: np.ndarray,
    any_upcard: np.ndarray | None = None,
) -> Iterator[Block]:
    """Cut `chances[row, column]` into grids that fit a screen. Each starts with `any_upcard`."""
    for panel in narrowed(panels_of(rules)):
        heads = list(panel.heads)
        in_panel = chances[:, panel.columns]
        if any_upcard is not None:
            heads.insert(0, "Any")
            in_panel = np.column_stack([any_upcard, in_panel])
        if panel.title:
            yield Heading(panel.title)
        yield _percentages([corner, *heads], labels, in_panel, digits=1)


def _percentages(
    header: Sequence[str], labels: Sequence[str], chances: np.ndarray, digits: int
) -> Grid:
    rows = [
        [label, *(number(100 * chance, f".{digits}f") for chance in row)]
        for label, row in zip(labels, chances.tolist(), strict=True)
    ]
    return Grid(header, rows)


def _json_fields(odds: xr.Dataset) -> dict[str, Any]:
    return {str(name): _nest(array) for name, array in odds.items()}


def _nest(array: xr.DataArray) -> Any:
    """Turn an array into objects within objects, keyed by the labels of each dimension."""
    if not array.dims:
        return array.item()
    return {part[array.dims[0]].item(): _nest(part) for part in array}


def odds_csv(odds: xr.Dataset) -> bytes:
    """Write a row for each chance. What the shoe cannot deal has none."""
    odds = odds.reindex(
        outcome=list(OUTCOMES_WITH_22), total=list(STANDING_TOTALS), result=list(RESULTS)
    )
    peek = "_after_peek" if odds.after_peek else ""
    figures = {
        "player": odds.player,
        "player_by_upcard": odds.player_by_upcard,
        f"dealer{peek}": odds.dealer,
        "standing": odds.standing.rename(total="hand", result="outcome"),
    }
    for name in BUST_ODDS.optional:
        if name in odds:
            figures[name + peek] = odds[name].rename({odds[name].dims[-1]: "outcome"})
    rows = pd.concat(
        chances.to_series().dropna().reset_index(name="chance").assign(figure=figure)
        for figure, chances in figures.items()
    )
    return csv_bytes(rows.fillna({"outcome": "bust"}).reindex(columns=_COLUMNS))


def draw_odds(figure: Figure, odds: xr.Dataset) -> None:
    """Draw the player's chance to bust by total, beside the dealer's outcomes."""
    height = max(_HEIGHT, 1.2 + _INCHES_PER_BAR * odds.upcard.size)
    figure.set_size_inches(10, height)
    player, dealer = figure.subplots(1, 2)
    if height > _HEIGHT:  # Only the dealer's bars need the room.
        player.set(box_aspect=0.8, anchor="N")
    _draw_bust_curve(player, odds)
    _draw_outcomes(dealer, odds)
    footer = f"Exact, for {rules_in_brief(rules_of(odds))}"
    figure.supxlabel(footer, x=0.01, ha="left", size=8, color="#555555", wrap=True)


def _draw_bust_curve(axes: Axes, odds: xr.Dataset) -> None:
    points = [TOTALS[row].points for row in BLOCKS["hard"]]
    chances = 100 * odds.player.values[BLOCKS["hard"]]
    axes.plot(points, chances, marker="o", color=NAVY, clip_on=False)
    for total, chance in zip(points, chances, strict=True):
        if 0 < chance < 99.5:  # Labels of 100 would run into each other and the title.
            above_left = {"xytext": (-4, 5), "textcoords": "offset points", "ha": "right"}
            axes.annotate(f"{chance:.0f}", (total, chance), size=9, **above_left)
    axes.set(xticks=points, ylim=(0, 100), ylabel="Chance (%)")
    axes.tick_params(axis="x", labelsize=9)
    peek = _peek_in_words(rules_of(odds), peeked_under=[])
    axes.set(title=f"One more card busts the player,\n{peek}")
    axes.set(xlabel="Hard total (a soft hand cannot bust)")


def _draw_outcomes(axes: Axes, odds: xr.Dataset) -> None:
    dealer = odds.dealer
    if "dealer_overall" in odds:
        dealer = xr.concat([dealer, odds.dealer_overall.expand_dims(upcard=["All"])], "upcard")
    chances = 100 * dealer.reindex(outcome=list(_OUTCOME_COLOURS)).fillna(0).values
    columns = dealer.upcard.values.tolist()
    seen = "Upcard" if rules_of(odds).hole_card == HIDDEN else "Dealer's cards"
    starts = chances.cumsum(axis=1) - chances
    for place, (outcome, (fill, ink)) in enumerate(_OUTCOME_COLOURS.items()):
        if (widths := chances[:, place]).any():
            style = {"color": fill, "edgecolor": "#555555", "linewidth": 0.4, "label": outcome}
            bars = axes.barh(columns, widths, left=starts[:, place], **style)
            labels = [f"{width:.0f}" if width >= _NARROWEST_LABELLED else "" for width in widths]
            axes.bar_label(bars, labels, label_type="center", color=ink, size=8)
    peek = dealers_peek(rules_of(odds), bool(odds.after_peek))
    axes.set(title=f"How the dealer's hand ends,\n{peek}")
    axes.set(xlim=(0, 100), ylim=(len(columns) - 0.4, -0.6), xlabel="Chance (%)", ylabel=seen)
    axes.grid(visible=False)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), handlelength=1.2)


VIEWS = (Views(BUST_ODDS, _report, _json_fields, {".csv": odds_csv, **pictures(draw_odds)}),)
