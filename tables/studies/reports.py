"""The results of the classic studies: each one's report, its JSON and its picture."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from ..game.rules import is_infinite
from ..game.shorthand import word_for
from ..lazy import xr
from ..registry import Views
from ..reports.table import CHART_FORMATS, cells_where, nested_by_cell
from ..results.intervals import CONFIDENCE, half_width_of
from ..results.rows import fields_of, records
from ..results.schema import rules_of
from ..strategy.chart import Chart
from ..write.charts.layout import chart_layout
from ..write.formats import csv_along, pictures
from ..write.labels import counted, per_100_bet, percent, rules_in_brief, short_percent
from ..write.palette import NAVY, RUST, SKY
from ..write.report.document import Report
from ..write.report.parts import Block, Entry, Facts, Grid, number
from .kinds import EVOLUTION, HIT_UNTIL_BUST, RACE, THRESHOLD

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_GREY = "#666666"


def _plus_or_minus(mean: float, margin: float, digits: int) -> str:
    """Write a signed mean and its margin, which is `?` if there were too few samples."""
    return f"{mean:+z.{digits}f} ± " + ("?" if math.isnan(margin) else f"{margin:.{digits}f}")


# Which total to stand at.

_QUARTILES = ("minimum", "first_quartile", "median", "third_quartile", "maximum")
_PRINTED_BINS = 14
_DRAWN_BINS = 30
_LONGEST_BAR = 40  # Characters


def _threshold_report(study: xr.Dataset) -> Report:
    is_sweep = study.sizes["stand_at"] > 1
    blocks: list[Block] = [
        _best_total_in_words(study) if is_sweep else _one_total_in_words(study),
        Facts({"Game": _game_in_words(study), "Dealt": f"{_size(study)}, seed {study.seed}"}),
    ]
    if study.stderr.isnull().any():
        blocks.append("These are too few shoes for an interval.")
    blocks += _sweep_blocks(study) if is_sweep else _one_total_blocks(study)
    return Report("Which total to stand at", blocks)


def _best_total_in_words(study: xr.Dataset) -> str:
    best, runner_up = study.stand_at.sortby(study.shortfall).values[:2]
    if not study.separated:
        return (
            f"Standing at {best} does best so far, but it is too close to call. "
            "Give more --experiments or --shoes."
        )
    return (
        f"Stand at {best}. It does best per shoe, clear of {runner_up} and the rest at "
        f"{short_percent(study.confidence)} confidence."
    )


def _one_total_in_words(study: xr.Dataset) -> str:
    per_shoe = study.per_shoe.item()
    amount = f"${abs(per_shoe):,.{_decimals(study)}f}"
    verb = "won" if per_shoe > 0 else "lost"
    return f"Standing at {study.best.item()} {verb} {amount} a shoe, on average."


def _game_in_words(study: xr.Dataset) -> str:
    game = f"{rules_of(study).decks}-deck classroom game"
    return f"{game}, ${study.bet:g} a round, ace scoring: {study.ace_scoring}"


def _size(study: xr.Dataset) -> str:
    return f"{study.sizes['experiment']:,} × {study.sizes['shoe']:,} shoes"


def _decimals(study: xr.Dataset) -> int:
    """Return the decimals for dollars: down to cents, or further for a bet under a dollar."""
    return 2 + max(0, -math.floor(math.log10(study.bet)))


def _winnings(row: dict[str, Any], decimals: int) -> tuple[str, str]:
    """Write what one threshold wins per shoe, and per round."""
    return (
        _plus_or_minus(row["per_shoe"], row["margin"], decimals + 1),
        _plus_or_minus(row["per_round"], row["per_round_margin"], decimals + 2),
    )


def _sweep_blocks(study: xr.Dataset) -> list[Block]:
    decimals = _decimals(study)
    rows = []
    for row in records(study, "stand_at"):
        shortfall = _plus_or_minus(row["shortfall"], row["shortfall_margin"], decimals + 1)
        behind = "best" if row["stand_at"] == study.best else shortfall.removeprefix("+")
        rows.append([str(row["stand_at"]), *_winnings(row, decimals), behind])
    return [
        Grid(["Stand at", "$ per shoe", "$ per round", "$ per shoe behind the best"], rows),
        f"Intervals are at {short_percent(study.confidence)}. Those of the last column are "
        "paired, and hold all at once.",
    ]


def _one_total_blocks(study: xr.Dataset) -> list[Block]:
    (row,) = records(study, "stand_at")
    per_shoe, per_round = _winnings(row, _decimals(study))
    level = f"({short_percent(study.confidence)} confidence)"
    in_dollars = f"+z.{_decimals(study)}f"
    shoes = ", ".join(f"{won:+.10g}" if won else "0" for won in study.first_experiment.values.flat)
    first_mean = study.experiment_mean[0].item()
    header = ["Minimum", "1st quartile", "Median", "Mean", "3rd quartile", "Maximum"]
    spread = np.insert(study.quartiles.values, header.index("Mean"), row["per_shoe"])
    return [
        Facts({"$ per shoe": f"{per_shoe} {level}", "$ per round": f"{per_round} {level}"}),
        f"The first experiment, in dollars shoe by shoe: {shoes}. "
        f"Its mean is {first_mean:{in_dollars}} per shoe.",
        "The means of all the experiments, in dollars per shoe:",
        Grid(header, [[number(mean, in_dollars) for mean in spread]], left=0),
        _printed_histogram(study, in_dollars),
    ]


def _printed_histogram(study: xr.Dataset, in_dollars: str) -> Grid:
    counts, edges = _histogram(study, _PRINTED_BINS)
    bars = ["#" * round(_LONGEST_BAR * count / counts.max()) for count in counts]
    rows: list[list[Entry]] = [
        [number(low, in_dollars), number(high, in_dollars), number(count, ","), bar]
        for (low, high), count, bar in zip(pairwise(edges), counts, bars, strict=True)
    ]
    return Grid(["From", "To", "Experiments", ""], rows, left=4)


def _histogram(study: xr.Dataset, most_bins: int) -> tuple[np.ndarray, np.ndarray]:
    """Bin the means of the best threshold's experiments, and return the counts and the edges.

    Those means are multiples of one step, so each bin holds the same number of steps.
    """
    means = study.experiment_mean.sel(stand_at=study.best).values
    step = study.bet / study.sizes["shoe"]
    steps = np.rint((means - means.min()) / step).astype(int)
    width = math.ceil((steps.max() + 1) / most_bins)
    counts = np.bincount(steps // width)
    return counts, means.min() + step * (width * np.arange(len(counts) + 1) - 0.5)


def _threshold_json(study: xr.Dataset) -> dict[str, Any]:
    rows = records(study, "stand_at")
    for place, row in enumerate(rows):
        row.update(zip(_QUARTILES, study.quartiles.values[:, place], strict=True))
        row["first_experiment"] = study.first_experiment.values[:, place]
    sizes = {"experiments": study.sizes["experiment"], "shoes": study.sizes["shoe"]}
    return fields_of(study) | sizes | {"rows": rows}


def _draw_threshold(figure: Figure, study: xr.Dataset) -> None:
    is_sweep = study.sizes["stand_at"] > 1
    figure.set_size_inches(10 if is_sweep else 6.5, 4)
    figure.supxlabel(f"{_game_in_words(study)}, {_size(study)}", size=9, color=_GREY)
    if is_sweep:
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
    rivals = study.sortby("shortfall").isel(stand_at=slice(1, 4))  # The three after the best
    axes.axhline(0, color=RUST, label=f"Standing at {study.best.item()}")
    label = f"Paired, with joint {short_percent(study.confidence)} intervals"
    margins = rivals.shortfall_margin
    axes.errorbar(rivals.stand_at, -rivals.shortfall, margins, fmt="o", capsize=4, label=label)
    axes.set(title="Its nearest rivals", xlabel="Stand at", xticks=rivals.stand_at.values)
    axes.set_ylabel("Difference, in dollars per shoe")
    axes.margins(x=0.15, y=0.3)
    axes.legend(loc="lower right")


def _draw_experiments(axes: Axes, study: xr.Dataset) -> None:
    counts, edges = _histogram(study, _DRAWN_BINS)
    axes.bar(edges[:-1], counts, np.diff(edges), align="edge", color=SKY, edgecolor="white")
    mean = _plus_or_minus(study.per_shoe.item(), study.margin.item(), _decimals(study) + 1)
    axes.axvline(study.per_shoe.item(), color=NAVY, label=f"Mean {mean}")
    axes.set(xlabel="An experiment's mean, in dollars per shoe", ylabel="Experiments")
    axes.set_title(f"Experiments, standing at {study.best.item()}")
    axes.margins(y=0.15)
    axes.legend(loc="upper right")


# Hitting until bust.


def _hit_until_bust_report(study: xr.Dataset) -> Report:
    total = study.passes_half.item()
    answer = (
        f"From {total} up, one more card busts more often than not. "
        f"At {total} it busts {study.exact_rate.sel(total=total).item():.2%} of hands, "
        "by exact count."
    )
    facts = Facts({"Dealt": f"{_games_in_words(study)}, seed {study.seed}"})
    interval = f"{short_percent(study.confidence)} interval"
    rows = [
        [
            row["total"],
            number(row["visits"], ","),
            number(study.games * row["exact_visits"], ",.0f"),
            number(row["rate"], ".2%"),
            f"{row['ci_low']:.2%} to {row['ci_high']:7.2%}" if row["visits"] else "-",
            number(row["exact_rate"], ".2%"),
        ]
        for row in records(study, "total")
        if row["exact_visits"] > 0
    ]
    grid = Grid(["Total", "Visits", "Expected", "Bust rate", interval, "Exact"], rows)
    return Report("Hitting until bust", [answer, facts, grid])


def _games_in_words(study: xr.Dataset) -> str:
    """Say how many games were dealt, and name the shoe: no other rule matters."""
    rules = rules_of(study)
    if rules.shoe:
        shoe = word_for("shoe", rules.shoe)
    else:
        shoe = "infinite shoe" if is_infinite(rules) else f"{rules.decks}-deck shoe"
    if rules.spanish_deck:
        shoe = f"Spanish {shoe}"
    return f"{study.games:,} games, each from a fresh {shoe}"


def _hit_until_bust_json(study: xr.Dataset) -> dict[str, Any]:
    return fields_of(study) | {"rows": records(study, "total")}


def _draw_hit_until_bust(figure: Figure, study: xr.Dataset) -> None:
    figure.set_size_inches(10, 6.5)
    figure.supxlabel(_games_in_words(study), size=9, color=_GREY)
    axes = figure.subplot_mosaic([["all", "last"], ["curve", "curve"]])
    hard = _by_points(study, "hard")
    soft = _by_points(study, "soft")
    axes["all"].bar(hard.total, hard.visits, label="Hard")
    below = hard.visits.sel(total=soft.total)
    axes["all"].bar(soft.total, soft.visits, bottom=below, color=SKY, label="Soft")
    axes["all"].set(title="All totals", ylabel="Visits", xticks=hard.total.values)
    axes["all"].tick_params("x", labelsize=8)
    axes["all"].legend(loc="upper left")
    last = hard.sel(total=slice(12, None))  # No lower total can bust.
    axes["last"].bar(last.total, last.busts)
    axes["last"].set(title="Last total before the bust", ylabel="Games", xticks=last.total.values)
    for name in ("all", "last"):
        axes[name].yaxis.set_major_formatter("{x:,.10g}")
    _draw_bust_curve(axes["curve"], hard, soft)


def _by_points(study: xr.Dataset, hard_or_soft: str) -> xr.Dataset:
    """Select the hard or the soft totals, labelled by their points alone."""
    part = study.sel(total=study.total.str.startswith(hard_or_soft))
    return part.assign_coords(total=[int(total.split()[-1]) for total in part.total.values])


def _draw_bust_curve(axes: Axes, hard: xr.Dataset, soft: xr.Dataset) -> None:
    axes.axhline(50, color=_GREY, linestyle=":")
    for part, name, colour, marker in ((hard, "Hard", NAVY, "o"), (soft, "Soft", SKY, "s")):
        axes.plot(part.total, 100 * part.exact_rate, color=colour, label=f"{name}, exact")
        margins = 100 * np.array([part.rate - part.ci_low, part.ci_high - part.rate])
        label = f"{name}, simulated, with {short_percent(part.confidence)} interval"
        style = {"fmt": marker, "ms": 4, "capsize": 4, "color": colour, "label": label}
        axes.errorbar(part.total, 100 * part.rate, margins, **style)
    axes.set_title(f"The risk of one more card passes one half at {hard.passes_half.item()}")
    axes.set(xlabel="Total", ylabel="Busts (%)", xticks=hard.total.values)
    axes.legend(loc="upper left")


# Evolving a chart.

_LIMITS = ("generations", "seconds", "stagnation", "target_fitness")  # Settings that JSON omits


def _evolution_report(run: xr.Dataset) -> Report:
    rules = rules_of(run)
    ev = run.ev.item()
    cost = run.cost.item()
    wrong_cells = run.wrong.sum().item()
    answer = (
        f"The evolved chart does {'worse' if cost >= 0 else 'better'} than basic strategy by "
        f"{per_100_bet(cost)}. It is wrong in {wrong_cells} of its {run.wrong.size} cells."
    )
    star_means = "wrong: it loses against the play of basic strategy"
    chart = chart_layout(Chart(run.play), rules, run.wrong.values, star_means)
    margin = half_width_of(run.fitness_stderr.item(), CONFIDENCE)
    fitness = _plus_or_minus(run.fitness.item(), margin, 4).removeprefix("+")
    size = f"{run.population:,} charts × {run.rounds:,} rounds"
    facts = {
        "Rules": rules_in_brief(rules),
        "Evolved": f"{run.sizes['generation']:,} generations of {size}, seed {run.seed}",
        "Stopped by": run.stopped_by.item(),
        "Fitness": f"{fitness} ({CONFIDENCE:.0%} confidence), luck included",
        "EV per round": f"{percent(ev, 4)} (exact), a true fitness of {1 + ev:.4f}",
        "Cost": f"{cost:z.4%} against basic strategy",
    }
    return Report("An evolved chart", [answer, chart, Facts(facts)])


def _evolution_json(run: xr.Dataset) -> dict[str, Any]:
    return fields_of(run, without=_LIMITS) | {
        "generations": run.sizes["generation"],
        "chart": nested_by_cell(run.play.values),
        "wrong": cells_where(run.wrong.values),
        **{name: run[name].values for name in ("best_fitness", "mean_fitness", "best_ev")},
    }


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


# Evolving against solving cell by cell.

_LEAST_COST = 1e-6  # A logarithmic axis has no place for a chart that loses nothing.
_LISTED_STEPS = [4**power for power in range(10)]  # And each method's last


def _race_report(race: xr.Dataset) -> Report:
    points = _median_points(race)
    last_of = {point["method"]: point for point in points}
    winner = min(last_of.values(), key=lambda point: point["cost"])
    answer = (
        f"{winner['method']} ends with the best chart. After {winner['rounds']:,.0f} rounds, it "
        f"loses {winner['cost']:z.4%} against basic strategy."
    )
    rows = [
        [point["method"], number(point["rounds"], ",.0f"), number(point["cost"], "z.4%")]
        for point in points
        if point["step"] in _LISTED_STEPS or point in last_of.values()
    ]
    blocks = [
        answer,
        Grid(["Method", "Rounds", "Loss"], rows),
        f"Medians of {counted(race.sizes['run'], 'run')}, seed {race.seed}",
    ]
    return Report("Evolving against solving cell by cell", blocks)


def _median_points(race: xr.Dataset) -> list[dict[str, Any]]:
    medians = race.assign(rounds=race.rounds.median("run"), cost=race.cost.median("run"))
    return records(medians, "point")


def _race_json(race: xr.Dataset) -> dict[str, Any]:
    return fields_of(race) | {"runs": race.sizes["run"], "medians": _median_points(race)}


def _draw_race(figure: Figure, race: xr.Dataset) -> None:
    figure.set_size_inches(8, 4.8)
    axes = figure.add_subplot(xscale="log", yscale="log")
    for method, points in reversed(list(race.groupby("method"))):
        rounds = points.rounds.median("run")
        costs = 100 * points.cost.clip(min=_LEAST_COST)
        axes.plot(rounds, costs.median("run"), marker="o" if len(rounds) < 20 else "", label=method)
        axes.fill_between(rounds, costs.min("run"), costs.max("run"), alpha=0.2)
    axes.set_title(f"Exact loss against basic strategy: median and range of {len(race.run)} runs")
    least = f"{100 * _LEAST_COST:g}"
    axes.set(xlabel="Rounds dealt", ylabel=f"Loss per round (% of a bet, at least {least})")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_major_formatter(lambda rounds, _: f"1e{math.log10(rounds):.0f}")
    axes.legend(loc="center right")


_THRESHOLD_FILES = {".csv": csv_along("stand_at"), **pictures(_draw_threshold)}
_HIT_UNTIL_BUST_FILES = {".csv": csv_along("total"), **pictures(_draw_hit_until_bust)}

VIEWS = (
    Views(THRESHOLD, _threshold_report, _threshold_json, _THRESHOLD_FILES),
    Views(HIT_UNTIL_BUST, _hit_until_bust_report, _hit_until_bust_json, _HIT_UNTIL_BUST_FILES),
    Views(EVOLUTION, _evolution_report, _evolution_json, CHART_FORMATS | pictures(_draw_evolution)),
    Views(RACE, _race_report, _race_json, pictures(_draw_race)),
)
