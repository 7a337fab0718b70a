"""Bust odds as tidy rows, and as a picture of the bust curve and the dealer's outcomes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..game.actions import Action
from ..game.cards import ACE, RANK_NAMES, TEN, Rank
from ..game.dealer import has_peek, may_have_natural
from ..game.hole_groups import HIDDEN
from ..game.rules import Rules
from ..lazy import pd, xr
from ..registry import Views, not_yet
from ..results.kinds import BUST_ODDS, OUTCOMES, OUTCOMES_WITH_22, RESULTS, STANDING_TOTALS
from ..results.schema import rules_of
from ..strategy.cells import BLOCKS, TOTALS
from ..write.formats import csv_bytes, pictures
from ..write.palette import COLOURS, NAVY, SHADES, Colours

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_COLUMNS = ("figure", "hand", "upcard", "outcome", "chance")
_OUTCOME_COLOURS = {
    "bust": COLOURS[Action.SURRENDER],
    "22": Colours("#a6a6a6", "#111111"),
    **dict(zip(OUTCOMES, (*SHADES, COLOURS[Action.STAND]), strict=False)),
}
_NARROWEST_LABELLED = 4.5  # Per cent
_HEIGHT, _BAR_HEIGHT = 4.4, 0.2  # Inches


def dealers_peek(rules: Rules, after_peek: bool) -> str:
    """How the dealer's outcomes stand to the peek."""
    if after_peek and may_have_natural(rules, ACE):
        return f"{'after the peek: ' if has_peek(rules) else ''}given no natural"
    return players_peek(rules, after=[])


def players_peek(rules: Rules, after: list[Rank]) -> str:
    """How figures stand to the peek, if those against these upcards come `after` it."""
    if not has_peek(rules):
        return "with no peek"
    peeked = [RANK_NAMES[upcard] for upcard in (TEN, ACE) if upcard in after]
    if len(peeked) == 1:
        return f"after the peek under {peeked[0]} only"
    return "after the peek" if peeked else "before the peek"


def odds_csv(odds: xr.Dataset) -> bytes:
    """A row for each chance. What the shoe cannot deal has none."""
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
    height = max(_HEIGHT, 1.2 + _BAR_HEIGHT * odds.upcard.size)
    figure.set_size_inches(10, height)
    player, dealer = figure.subplots(1, 2)
    if height > _HEIGHT:  # Only the dealer's bars need the room.
        player.set(box_aspect=0.8, anchor="N")
    _draw_bust_curve(player, odds)
    _draw_outcomes(dealer, odds)
    figure.supxlabel(f"Exact, for {rules_of(odds)}", x=0.01, ha="left", size=8, color="#555555")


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
    axes.set(title=f"One more card busts the player,\n{players_peek(rules_of(odds), after=[])}")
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
    axes.set(
        title=f"How the dealer's hand ends,\n{dealers_peek(rules_of(odds), bool(odds.after_peek))}"
    )
    axes.set(xlim=(0, 100), ylim=(len(columns) - 0.4, -0.6), xlabel="Chance (%)", ylabel=seen)
    axes.grid(visible=False)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), handlelength=1.2)


VIEWS = (Views(BUST_ODDS, not_yet, not_yet, {".csv": odds_csv, **pictures(draw_odds)}),)
