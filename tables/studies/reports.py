"""The classic studies as rows and as pictures."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from ..game.rules import is_infinite
from ..game.shorthand import word_for
from ..lazy import xr
from ..registry import Views, not_yet
from ..reports.table import CHART_FORMATS
from ..results.schema import rules_of
from ..write.formats import csv_along, pictures
from ..write.labels import short_percent
from ..write.palette import NAVY, RUST, SKY
from .kinds import EVOLUTION, HIT_UNTIL_BUST, RACE, THRESHOLD

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_GREY = "#666666"
_LEAST_COST = 1e-6  # A logarithmic axis has no place for a chart that loses nothing.


def histogram(study: xr.Dataset, most_bins: int) -> tuple[np.ndarray, np.ndarray]:
    """The counts and edges of the best threshold's experiments.

    Their means are multiples of one step, so each bin holds the same number of steps.
    """
    means = study.experiment_mean.sel(stand_at=study.best).values
    step = study.bet / study.sizes["shoe"]
    steps = np.rint((means - means.min()) / step).astype(int)
    width = math.ceil((steps.max() + 1) / most_bins)
    counts = np.bincount(steps // width)
    return counts, means.min() + step * (width * np.arange(len(counts) + 1) - 0.5)


def plus_or_minus(mean: float, margin: float, digits: int) -> str:
    """Too few shoes give no margin."""
    return f"{mean:+z.{digits}f} ± " + ("?" if math.isnan(margin) else f"{margin:.{digits}f}")


def decimals(study: xr.Dataset) -> int:
    """For dollars: down to cents, or further for a bet of less than a dollar."""
    return 2 + max(0, -math.floor(math.log10(study.bet)))


def shoe_name(study: xr.Dataset) -> str:
    """The one rule that bears on hitting until bust."""
    rules = rules_of(study)
    if rules.shoe:
        return word_for("shoe", rules.shoe)
    return "infinite shoe" if is_infinite(rules) else f"{rules.decks}-deck shoe"


def _draw_threshold(figure: Figure, study: xr.Dataset) -> None:
    swept = study.sizes["stand_at"] > 1
    figure.set_size_inches(10 if swept else 6.5, 4)
    game = f"{rules_of(study).decks}D classroom game, ${study.bet:g} a round"
    size = f"{study.sizes['experiment']:,} × {study.sizes['shoe']:,} shoes"
    figure.supxlabel(f"{game}, ace scoring: {study.ace_scoring}, {size}", size=9, color=_GREY)
    if swept:
        left, right = figure.subplots(1, 2, width_ratios=(3, 2))
        _draw_sweep(left, study)
        _draw_shortfalls(right, study)
    else:
        _draw_experiments(figure.add_subplot(), study)


def _draw_sweep(axes: Axes, study: xr.Dataset) -> None:
    label = f"Mean and {short_percent(study.confidence)} interval"
    best = study.sel(stand_at=study.best)
    axes.errorbar(study.stand_at, study.per_shoe, study.margin, fmt=".-", capsize=4, label=label)
    axes.plot(best.stand_at, best.per_shoe, "o", ms=12, mfc="none", mew=2, label="Highest")
    verdict = "is best" if study.separated else "leads, too narrowly to call"
    axes.set(xlabel="Stand at", ylabel="Dollars per shoe", xticks=study.stand_at.values)
    axes.set_title(f"Standing at {study.best.item()} {verdict}")
    axes.legend(loc="lower left")


def _draw_shortfalls(axes: Axes, study: xr.Dataset) -> None:
    rivals = study.sortby("shortfall").isel(stand_at=slice(1, 4))
    axes.axhline(0, color=RUST, label=f"Standing at {study.best.item()}")
    label = f"Paired, with joint {short_percent(study.confidence)} intervals"
    reach = rivals.shortfall_margin
    axes.errorbar(rivals.stand_at, -rivals.shortfall, reach, fmt="o", capsize=4, label=label)
    axes.set(title="Its nearest rivals", xlabel="Stand at", xticks=rivals.stand_at.values)
    axes.set_ylabel("Difference, in dollars per shoe")
    axes.margins(x=0.15, y=0.3)
    axes.legend(loc="lower right")


def _draw_experiments(axes: Axes, study: xr.Dataset) -> None:
    (counts, edges), best = histogram(study, 30), study.sel(stand_at=study.best)
    axes.bar(edges[:-1], counts, np.diff(edges), align="edge", color=SKY, edgecolor="white")
    mean = f"Mean {plus_or_minus(best.per_shoe.item(), best.margin.item(), decimals(study) + 1)}"
    axes.axvline(best.per_shoe.item(), color=NAVY, label=mean)
    axes.set(xlabel="An experiment's mean, in dollars per shoe", ylabel="Experiments")
    axes.set_title(f"Experiments, standing at {study.best.item()}")
    axes.margins(y=0.15)
    axes.legend(loc="upper right")


def _draw_hit_until_bust(figure: Figure, study: xr.Dataset) -> None:
    figure.set_size_inches(10, 6.5)
    figure.supxlabel(
        f"{study.games:,} games, each from a fresh {shoe_name(study)}", size=9, color=_GREY
    )
    axes = figure.subplot_mosaic([["all", "last"], ["curve", "curve"]])
    hard, soft = _by_points(study, "hard"), _by_points(study, "soft")
    axes["all"].bar(hard.total, hard.visits, label="Hard")
    below = hard.visits.sel(total=soft.total)
    axes["all"].bar(soft.total, soft.visits, bottom=below, color=SKY, label="Soft")
    axes["all"].set(title="All totals", ylabel="Visits", xticks=hard.total.values)
    axes["all"].tick_params("x", labelsize=8)
    axes["all"].legend(loc="upper left")
    last = hard.sel(total=soft.total)  # No lower total can bust.
    axes["last"].bar(last.total, last.busts)
    axes["last"].set(title="Last total before the bust", ylabel="Games", xticks=last.total.values)
    for name in ("all", "last"):
        axes[name].yaxis.set_major_formatter("{x:,.10g}")
    _draw_bust_curve(axes["curve"], hard, soft)


def _by_points(study: xr.Dataset, kind: str) -> xr.Dataset:
    """The hard or the soft totals, labelled by their points alone."""
    part = study.sel(total=study.total.str.startswith(kind))
    return part.assign_coords(total=[int(total.split()[-1]) for total in part.total.values])


def _draw_bust_curve(axes: Axes, hard: xr.Dataset, soft: xr.Dataset) -> None:
    axes.axhline(50, color=_GREY, linestyle=":")
    for part, name, colour, marker in ((hard, "Hard", NAVY, "o"), (soft, "Soft", SKY, "s")):
        axes.plot(part.total, 100 * part.exact_rate, color=colour, label=f"{name}, exact")
        reach = 100 * np.array([part.rate - part.ci_low, part.ci_high - part.rate])
        label = f"{name}, simulated, with {short_percent(part.confidence)} interval"
        style = {"fmt": marker, "ms": 4, "capsize": 4, "color": colour, "label": label}
        axes.errorbar(part.total, 100 * part.rate, reach, **style)
    axes.set_title(f"The risk of one more card passes one half at {hard.passes_half.item()}")
    axes.set(xlabel="Total", ylabel="Busts (%)", xticks=hard.total.values)
    axes.legend(loc="upper left")


def _draw_evolution(figure: Figure, run: xr.Dataset) -> None:
    figure.set_size_inches(8, 4.5)
    axes = figure.add_subplot()
    marker = "." if run.sizes["generation"] < 50 else ""
    axes.plot(run.generation, run.best_fitness, marker=marker, color=SKY, label="Best")
    axes.plot(run.generation, run.mean_fitness, marker=marker, color=RUST, lw=0.8, label="Mean")
    exact = "Best, without its luck: 1 + exact EV"
    axes.plot(run.generation, 1 + run.best_ev, marker=marker, color=NAVY, label=exact)
    axes.axhline(1 + (run.ev + run.cost).item(), color=_GREY, ls=":", label="Basic strategy")
    axes.set_title(f"Fitness of {run.population:,} charts, over {run.rounds:,} rounds each")
    axes.set(xlabel="Generation", ylabel="Final bankroll over initial")
    axes.locator_params("x", integer=True, min_n_ticks=1)
    axes.legend(loc="lower right")


def _draw_race(figure: Figure, race: xr.Dataset) -> None:
    figure.set_size_inches(8, 4.8)
    axes = figure.add_subplot(xscale="log", yscale="log")
    for method, points in reversed(list(race.groupby("method"))):
        rounds, costs = points.rounds.median("run"), 100 * points.cost.clip(min=_LEAST_COST)
        axes.plot(rounds, costs.median("run"), marker="o" if len(rounds) < 20 else "", label=method)
        axes.fill_between(rounds, costs.min("run"), costs.max("run"), alpha=0.2)
    axes.set_title(f"Exact loss against basic strategy: median and range of {len(race.run)} runs")
    least = f"{100 * _LEAST_COST:g}"
    axes.set(xlabel="Rounds dealt", ylabel=f"Loss per round (% of a bet, at least {least})")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_major_formatter(lambda rounds, _: f"1e{math.log10(rounds):.0f}")
    axes.legend(loc="center right")


FITNESS_PICTURES = pictures(_draw_evolution)

VIEWS = (
    Views(
        THRESHOLD, not_yet, not_yet, {".csv": csv_along("stand_at"), **pictures(_draw_threshold)}
    ),
    Views(
        HIT_UNTIL_BUST,
        not_yet,
        not_yet,
        {".csv": csv_along("total"), **pictures(_draw_hit_until_bust)},
    ),
    Views(EVOLUTION, not_yet, not_yet, CHART_FORMATS | FITNESS_PICTURES),
    Views(RACE, not_yet, not_yet, pictures(_draw_race)),
)
