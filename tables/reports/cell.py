"""One cell's trials: its report, its JSON, its rows, and a picture of its intervals closing in."""

from __future__ import annotations

import math
import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np

from ..game.actions import LETTERS, Action
from ..game.hole_groups import SHOWN
from ..lazy import xr
from ..registry import Views
from ..results.kinds import ONE_CELL
from ..results.rows import fields_of
from ..results.schema import rules_of
from ..write.charts.compact import Code
from ..write.formats import csv_bytes, pictures
from ..write.labels import per_100_bet, rules_in_brief, short_percent
from ..write.palette import FAINT, NAVY, RUST, SKY
from ..write.report.document import Report
from ..write.report.parts import Block, Entry, Facts, Grid, Number, number

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LISTED_POINTS = 4  # Of the doublings, about so many are shown on the way to the last.
_ROUNDING_GAIN = 1e7  # If taking the luck out gains more, what is left is mostly rounding.
_LEAST_SPAN = 1e-4  # In bets, on each side of the exact value in a picture


def _ranked_actions(cell: xr.Dataset) -> list[str]:
    """List the legal actions, from the one that leads at the last point."""
    evs = cell.ev.isel(trials=-1).dropna("action")
    ranked = evs.action.values[np.argsort(-evs.values, kind="stable")].tolist()
    return sorted(ranked, key=lambda action: action != cell.best.item())  # `best` settles a tie.


def _uncertain_actions(cell: xr.Dataset) -> list[str]:
    """Rank the actions whose intervals have any width. A surrender's mostly has none."""
    stderr = cell.stderr.isel(trials=-1)
    return [action for action in _ranked_actions(cell) if stderr.sel(action=action) > 0]


def _hand_in_words(cell: xr.Dataset) -> str:
    dealer = "the dealer's " if rules_of(cell).hole_card == SHOWN else ""
    return f"{cell.hand} against {dealer}{cell.upcard}"


def _title(cell: xr.Dataset) -> str:
    hand = _hand_in_words(cell)
    return hand[0].upper() + hand[1:]


def _name(cell: xr.Dataset, action: str) -> str:
    return "rescue" if action == "surrender" and cell.hand.startswith("doubled") else action


def _half_width(figures: xr.Dataset, prefix: str = "") -> float:
    return figures[f"{prefix}ci_high"].item() - figures[f"{prefix}ev"].item()


# The report


def _report(cell: xr.Dataset) -> Report:
    facts = {
        "Rules": rules_in_brief(rules_of(cell)),
        "Hand": _hand_in_words(cell),
        "Strategy": f"{cell.strategy}, after the first action",
        "Trials": f"{cell.trials.values[-1]:,} of each action, on the same cards, seed {cell.seed}",
    }
    blocks: list[Block] = [_answer(cell), Facts(facts), _action_grid(cell)]
    if cell.sizes["trials"] > 1:
        blocks.append(_narrowing_grid(cell))
    blocks.append(_explain_luck(cell))
    return Report(_title(cell), blocks)


def _answer(cell: xr.Dataset) -> str:
    """Say which action leads, by how much, and whether that is certain."""
    best, *rivals = _ranked_actions(cell)
    leader = _name(cell, best).capitalize()
    if not rivals:
        return f"{leader} is the only play here."
    evs = cell.ev.isel(trials=-1)
    lead = evs.sel(action=best).item() - evs.sel(action=rivals[0]).item()
    margin = f"{_name(cell, rivals[0])} by {per_100_bet(lead)}"
    if cell.tie:
        return f"Too close to call. {leader} leads {margin}, but that is not yet certain."
    confidence = short_percent(cell.confidence)
    return f"{leader} is best. It beats {margin}, and its lead is clear at {confidence} confidence."


def _action_grid(cell: xr.Dataset) -> Grid:
    """Give each action's last estimates beside its exact value."""
    rows = []
    for action in _ranked_actions(cell):
        name = Code(LETTERS[Action[action.upper()]], text=_name(cell, action))
        figures = cell.isel(trials=-1).sel(action=action)
        rows.append([name, *_estimates(figures), number(figures.exact_ev.item(), "+z.6f")])
    return Grid(["Action", "Luck taken out", "Plain mean", "Exact"], rows)


def _narrowing_grid(cell: xr.Dataset) -> Grid:
    """Follow one action through some of the doublings."""
    action = _uncertain_actions(cell)[0]
    points = cell.sizes["trials"]
    listed = np.unique(np.linspace(0, points - 1, _LISTED_POINTS + 1).round().astype(int))
    rows = []
    for point in listed:
        figures = cell.isel(trials=point).sel(action=action)
        rows.append([number(figures.trials.item(), ",.0f"), *_estimates(figures)])
    return Grid([f"Trials of {_name(cell, action)}", "Luck taken out", "Plain mean"], rows, left=0)


def _estimates(figures: xr.Dataset) -> list[Entry]:
    """Write one action's estimate at one point, without its luck and with it."""
    entries: list[Entry] = []
    for prefix in ("", "plain_"):
        ev = figures[f"{prefix}ev"].item()
        entries.append(Number(f"{ev:+z.6f} ± {_half_width(figures, prefix):.6f}", ev))
    return entries


def _explain_luck(cell: xr.Dataset) -> str:
    text = (
        f"EVs are in bets, with {short_percent(cell.confidence)} intervals. A card's luck is how "
        "much better it was than the average card that could have come."
    )
    action = _uncertain_actions(cell)[0]
    last = cell.isel(trials=-1).sel(action=action)
    if not 0 < 2 * last.stderr.item() < last.plain_stderr.item():  # Too small a gain to mention
        return text
    gain = (last.plain_stderr.item() / last.stderr.item()) ** 2
    if gain > _ROUNDING_GAIN:
        return (
            f"{text} With that taken out, {_name(cell, action)} leaves hardly anything to chance."
        )
    rounded = round(gain, 1 - math.floor(math.log10(gain)))  # To two figures
    return (
        f"{text} With that taken out, one trial of {_name(cell, action)} "
        f"does the work of about {rounded:,.0f}."
    )


# The figures


def _json_fields(cell: xr.Dataset) -> dict[str, Any]:
    last = cell.isel(trials=-1)
    names = [name for name, variable in last.items() if variable.dims == ("action",)]
    values = {
        action: {name: last[name].sel(action=action).item() for name in names}
        for action in _ranked_actions(cell)
    }
    return fields_of(cell) | {"trials": last.trials.item(), "values": values}


def _csv(cell: xr.Dataset) -> bytes:
    """Write a row for each point and legal action."""
    figures = cell.drop_vars(["rules", "best", "tie"]).to_dataframe(["trials", "action"])
    return csv_bytes(figures.dropna().reset_index())


# The picture


def _draw(figure: Figure, cell: xr.Dataset) -> None:
    """Draw a column for each action: both of its estimates, and a close-up of the better one."""
    actions = _uncertain_actions(cell)
    figure.set_size_inches(max(7.5, 2.9 * len(actions) + 0.6), 6)
    figure.suptitle(f"{_title(cell)}: the intervals close in on the exact values", weight="bold")
    grid = figure.subplots(2, len(actions), sharex=True, squeeze=False)
    for action, (whole, close_up) in zip(actions, grid.T, strict=True):
        figures = cell.sel(action=action)
        exact = figures.exact_ev.item()
        _draw_funnel(whole, figures, "plain_", SKY, "Plain mean")
        for axes in (whole, close_up):
            _draw_funnel(axes, figures, "", NAVY, "Luck taken out")
            axes.axhline(exact, color=RUST, linewidth=1, linestyle="--", label="Exact value")
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter(lambda trials, _: _in_short(trials))
            axes.tick_params(labelsize=8, colors=FAINT)
            axes.tick_params(which="minor", bottom=False, labelbottom=False)
            axes.locator_params(axis="y", nbins=6)
            axes.ticklabel_format(axis="y", useOffset=False)
            axes.set_xlim(cell.trials.values[0] / 1.25, cell.trials.values[-1] * 1.25)
        zoom = _centre_on_exact(whole, figures, "plain_") / _centre_on_exact(close_up, figures, "")
        magnified = f"Magnified {zoom:,.0f} times" if zoom >= 2 else "Without the plain mean"
        close_up.set_title(magnified, size=9, weight="normal")
        whole.set_title(f"{_name(cell, action).capitalize()}: {exact:+z.4f}".replace("-", "−"))
        close_up.set_xlabel("Trials")
    for axes in grid[:, 0]:
        axes.set_ylabel("EV, in bets")
    caption = (
        f"{rules_in_brief(rules_of(cell))}. Bands are {short_percent(cell.confidence)} intervals."
    )
    for action in set(_ranked_actions(cell)) - set(actions):
        ev = cell.exact_ev.sel(action=action).item()
        caption += f" A {_name(cell, action)} is worth exactly {ev:+.4g}.".replace("-", "−")
    legend = figure.legend(
        *grid[0, 0].get_legend_handles_labels(),
        loc="outside lower center",
        ncols=3,
        title=textwrap.fill(caption, 100),
        title_fontsize=9,
    )
    legend.get_title().set_color(FAINT)


def _draw_funnel(axes: Axes, figures: xr.Dataset, prefix: str, colour: str, label: str) -> None:
    """Draw one action's estimates as a line, within the band of their intervals."""
    trials = figures.trials.values
    low = figures[f"{prefix}ci_low"].values
    high = figures[f"{prefix}ci_high"].values
    if len(trials) > 1:
        axes.fill_between(trials, low, high, color=colour, alpha=0.25, linewidth=0)
    else:
        axes.vlines(trials, low, high, color=colour, alpha=0.25, linewidth=8)
    axes.plot(trials, figures[f"{prefix}ev"], ".-", color=colour, markersize=5, label=label)


def _centre_on_exact(axes: Axes, figures: xr.Dataset, prefix: str) -> float:
    """Put the exact value in the middle, with room for every interval. Return that room."""
    exact = figures.exact_ev.item()
    ends = np.concatenate([figures[f"{prefix}ci_low"], figures[f"{prefix}ci_high"]])
    span = max(1.05 * abs(ends - exact).max(), _LEAST_SPAN)
    axes.set_ylim(exact - span, exact + span)
    return span


def _in_short(count: float) -> str:
    """Write a power of ten in few characters, as in `100`, `10k` or `1M`."""
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if count >= size:
            return f"{count / size:g}{suffix}"
    return f"{count:g}"


VIEWS = (Views(ONE_CELL, _report, _json_fields, {".csv": _csv, **pictures(_draw)}),)
