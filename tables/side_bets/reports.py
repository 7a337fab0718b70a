"""A side bet's par table, its check and its count: their reports, their JSON and a picture."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ..game.rules import Rules
from ..lazy import xr
from ..registry import Views
from ..results.intervals import CONFIDENCE, half_width_of
from ..results.rows import records, seed_of, signed
from ..results.schema import rules_of
from ..write.formats import csv_along, pictures
from ..write.labels import per_100_bet, rules_in_brief, short_percent, simulated_ev
from ..write.palette import NAVY, RUST, SKY
from ..write.report.document import Record, Report
from ..write.report.parts import Block, Entry, Facts, Grid, Number, Outcome, number
from .bet import LOSES
from .deals import card_names
from .kinds import COUNTERS, FIGURES, SIDE, SIDE_COUNT
from .named import NAMED_BETS
from .tags import group_alike

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class BetList(Record):
    """The side bets that have names."""

    rules: Rules

    def report(self) -> Report:
        rows = [
            (bet.name, bet.sees, ",".join(f"{pay:g}" for pay in bet.pays.values()))
            for bet in NAMED_BETS.values()
        ]
        blocks = [
            "`bjlab side NAME` names the outcomes of any of these bets, and gives their odds.",
            Grid(["Bet", "Sees", "Pays, to 1"], rows, left=3),
        ]
        return Report("Side bets", blocks)

    def json_fields(self) -> dict[str, Any]:
        bets = [
            {"bet": bet.name, "sees": bet.sees, "pays": bet.pays} for bet in NAMED_BETS.values()
        ]
        return {"rules": self.rules.to_dict(), "bets": bets}


@dataclass(frozen=True, eq=False)
class ParTable(Record):
    """Each outcome of a side bet, with its odds and its exact chance."""

    rules: Rules
    bet: str
    outcomes: tuple[str, ...]  # The last is `loses`.
    pays: np.ndarray  # [outcome]: odds to 1, and -1 for a loss
    chances: np.ndarray  # [outcome]
    terms: str = ""  # The bet in words
    without: str = ""  # The cards that are out of the shoe

    @classmethod
    def recorded_in(cls, result: xr.Dataset) -> Self:
        return cls(
            rules_of(result),
            bet=result.attrs["bet"],
            outcomes=tuple(result["outcome"].values.tolist()),
            pays=result["pays"].values,
            chances=result["chance"].values,
            terms=result.attrs.get("terms", ""),
            without=result.attrs.get("without", ""),
        )

    @property
    def contributions(self) -> np.ndarray:
        """[outcome]: its share of the return. They add up to the EV."""
        return self.pays * self.chances

    @property
    def ev(self) -> float:
        return float(self.contributions.sum())

    @property
    def favours_player(self) -> bool:
        return round(self.ev, 12) > 0  # A fair bet's EV is 0 but for rounding.

    @property
    def sd(self) -> float:
        return math.sqrt((self.chances * (self.pays - self.ev) ** 2).sum())

    @property
    def hit_frequency(self) -> float:
        """The chance of a win, which a push is not."""
        return float(self.chances[self.pays > 0].sum())

    @property
    def typed_pays(self) -> str:
        """The pays as `--pays` takes them."""
        pays = zip(self.outcomes, self.pays, strict=True)
        return ",".join(f"{pay:.10g}" for outcome, pay in pays if outcome != LOSES)

    def figures(self) -> dict[str, float]:
        ev = self.ev
        return {"ev": ev, "house_edge": -ev, "sd": self.sd, "hit_frequency": self.hit_frequency}

    def fields(self) -> dict[str, Any]:
        """Return its JSON, less the rules."""
        rows = zip(self.outcomes, self.pays.tolist(), self.chances.tolist(), strict=True)
        outcomes = [{"outcome": name, "pays": pay, "chance": chance} for name, pay, chance in rows]
        without = self.without.split()
        return {"bet": self.bet, "without": without, **self.figures(), "outcomes": outcomes}

    def json_fields(self) -> dict[str, Any]:
        return {"rules": self.rules.to_dict()} | self.fields()

    def report(self) -> Report:
        blocks = [self._answer(), Facts(self.heading()), self.grid(), Facts(self.summary())]
        return Report(f"Side bet: {self.bet}", blocks)

    def heading(self) -> dict[str, str]:
        """State the bet and the game."""
        facts = {
            "Bet": self.bet,
            "Terms": self.terms,
            "Rules": rules_in_brief(self.rules),
            "Without": self.without,
        }
        return {label: text for label, text in facts.items() if text}

    def grid(self) -> Grid:
        """List the outcomes, and their total."""
        rows: list[list[Entry]] = [
            [
                name,
                _odds(pay),
                number(chance, ".6%"),
                _one_in(chance),
                number(pay * chance, "+z.4%"),
            ]
            for name, pay, chance in zip(self.outcomes, self.pays, self.chances, strict=True)
        ]
        rows.append(["Total", "", number(self.chances.sum(), ".6%"), "", number(self.ev, "+z.4%")])
        return Grid(["Outcome", "Pays", "Chance", "1 in", "Return"], rows, has_total=True)

    def summary(self) -> dict[str, str]:
        """State the house edge, the hit frequency and the SD."""
        edge = f"{-self.ev:z.4%} (exact), for an RTP of {1 + self.ev:z.4%}"
        hits = self.hit_frequency
        return {
            "House edge": f"{edge}, in the player's favour" if self.favours_player else edge,
            "Hit frequency": f"{hits:.4%}, or 1 in {_one_in(hits)}" if hits else "never wins",
            "SD": f"{self.sd:,.4f} bets",
        }

    def _answer(self) -> str:
        verb = "gains" if self.favours_player else "costs"
        hits = self.hit_frequency
        wins = f"wins {100 * hits:.3g}% of the time" if hits else "never wins"
        return f"On average, {self.bet} {verb} {per_100_bet(self.ev)}. It {wins}."


def _odds(pay: float) -> Number:
    if pay > 0:
        return Number(f"{pay:,.10g} to 1", float(pay))
    return Number(f"{pay:g}" if pay else "push", float(pay))


def _one_in(chance: float) -> Entry:
    if not chance:
        return "never"
    return number(1 / chance, ",.2f" if chance > 0.01 else ",.0f")


# A par table as a dataset, which may have been checked by dealing.


def _side_report(result: xr.Dataset) -> Report:
    report = ParTable.recorded_in(result).report()
    if "passed" not in result:
        return report
    if result.passed:
        verdict = Outcome(
            True, "Check passed.", "Every share is within the luck of so many rounds."
        )
    else:
        verdict = Outcome(False, "Check failed.", "A share is too far from its chance for luck.")
    rows = [
        [
            row["outcome"],
            number(row["dealt"], ","),
            number(row["share"], ".6%"),
            number(row["chance"], ".6%"),
            number(row["p_value"], ".2g"),
        ]
        for row in records(result, "outcome")
    ]
    half_width = half_width_of(result.dealt_stderr.item(), CONFIDENCE)
    facts = {
        "Rounds": f"{result.rounds:,}, each from a new shuffle, seed {result.seed}",
        "EV as dealt": simulated_ev(result.dealt_ev.item(), half_width, CONFIDENCE),
    }
    answer, *figures = report.blocks
    dealt = Grid(["Outcome", "Dealt", "Share", "Chance", "p-value"], rows)
    return Report(report.title, [answer, verdict, *figures, dealt, Facts(facts)])


def _side_json(result: xr.Dataset) -> dict[str, Any]:
    fields = ParTable.recorded_in(result).fields()
    if "seed" in result.attrs:
        fields |= {"rounds": result.rounds, "seed": seed_of(result)}
    if "passed" in result:
        for outcome, row in zip(fields["outcomes"], records(result, "outcome"), strict=True):
            outcome.update({name: row[name] for name in ("dealt", "share", "p_value")})
        fields |= {name: result[name].item() for name in ("dealt_ev", "dealt_stderr", "passed")}
    return fields


# What counting a side bet wins.

_STANDARD_ERRORS = 2
_TAIL = 3e-4  # The share of the rounds, at each end of the counts, that a picture leaves out
_NO_TAGS = "No one card changes the EV, so no tags are suggested."


def _count_report(result: xr.Dataset) -> Report:
    table = ParTable.recorded_in(result)
    edge = {"Pays": table.typed_pays, "House edge": table.summary()["House edge"]}
    effects = [
        [label, number(effect, "+z.4%"), Number(signed(tag), tag)]
        for label, (effect, tag) in effects_by_group(result).items()
    ]
    has_tags = bool(result["tag"].any())
    counters = [
        [name.capitalize(), *_counter_entries(_counter_figures(result, name))]
        for name in (COUNTERS if has_tags else ["perfect"])
    ]
    blocks: list[Block] = [
        _count_answer(result),
        Facts(table.heading() | edge),
        Grid(["Card removed", "Change in EV (exact)", "Tag"], effects),
        _tag_facts(result) if has_tags else f"{_NO_TAGS} --tags tries your own.",
        Grid(["Counter", "Bets in", "Edge when betting", "Units won in 100 rounds"], counters),
        "A perfect counter knows every card seen, and bets 1 when the EV is positive.",
        f"Rounds: {result.rounds:,}, at {short_percent(result.penetration)} penetration, "
        f"seed {result.seed}, {short_percent(CONFIDENCE)} confidence.",
    ]
    return Report(f"Counting the side bet {table.bet}", blocks)


def _count_answer(result: xr.Dataset) -> str:
    if not result.perfect_frequency:
        return (
            f"Counting did not beat {result.bet}: it favoured the player in none of these rounds."
        )
    answer = (
        f"A perfect counter of {result.bet} wins about {result.perfect_win_per_100.item():,.3g} "
        "units in 100 rounds, betting 1."
    )
    if result.tagged_frequency and result["tag"].any():
        return f"{answer} The tags below win about {result.tagged_win_per_100.item():,.3g}."
    return answer


def effects_by_group(result: xr.Dataset) -> dict[str, tuple[float, float]]:
    """Return the effect and the tag of each group of cards that are alike in both."""
    cards = {name: card for card, name in card_names(rules_of(result), in_letters=True).items()}
    rows = (row for row in records(result, "card") if math.isfinite(row["effect"]))
    held = {cards[row["card"]]: (row["effect"], row["tag"]) for row in rows}
    return {label: held[card] for label, card in group_alike(held).items()}


def _tag_facts(result: xr.Dataset) -> Facts:
    fit = result.correlation.item()
    trigger = result.trigger.item()
    facts = {
        "Count": _count_in_words(result),
        "Correlation": f"{fit:z.3f} of tags with effects" if math.isfinite(fit) else "none",
        "Trigger": f"bet at {signed(trigger)} or more" if math.isfinite(trigger) else "none wins",
    }
    return Facts(facts)


def _count_in_words(result: xr.Dataset) -> str:
    start = result["start"].item()
    if not result["is_true_count"]:
        return f"running count, from {signed(start)}"
    if start:
        return f"true count, floored, with the running count from {signed(start)}"
    return "true count, floored"


def _counter_figures(result: xr.Dataset, counter: str) -> dict[str, float]:
    return {figure: result[f"{counter}_{figure}"].item() for figure in FIGURES}


def _counter_entries(figures: dict[str, float]) -> tuple[str, str, str]:
    if not figures["frequency"]:
        return "none of these rounds", "-", "0"
    return (
        _with_interval(100 * figures["frequency"], 100 * figures["frequency_stderr"], "%"),
        _with_interval(100 * figures["edge"], 100 * figures["edge_stderr"], "%"),
        _with_interval(figures["win_per_100"], figures["win_stderr"]),
    )


def _with_interval(value: float, stderr: float, unit: str = "") -> str:
    """Write an estimate with the decimals that show two figures of its interval."""
    half_width = half_width_of(stderr, CONFIDENCE)
    if math.isnan(half_width):
        return f"{value:.3g}{unit} (too few)"
    if half_width <= 1e-6 * abs(value):
        return f"{value:.3g}{unit} (no spread)"
    digits = max(0, 1 - math.floor(math.log10(half_width)))
    return f"{value:.{digits}f}{unit} ± {half_width:.{digits}f}{unit}"


def _count_json(result: xr.Dataset) -> dict[str, Any]:
    cards = records(result, "card")
    trigger = result.trigger.item()
    counters = {name: _counter_figures(result, name) for name in COUNTERS}
    counters["tagged"]["trigger"] = int(trigger) if math.isfinite(trigger) else trigger
    return _side_json(result) | {
        "penetration": result.penetration,
        "effects": {row["card"]: row["effect"] for row in cards},
        "tags": {row["card"]: row["tag"] for row in cards},
        **{name: result[name].item() for name in ("correlation", "is_true_count", "start")},
        **counters,
        "counts": records(result, "count"),
    }


def _without_tails(result: xr.Dataset) -> xr.Dataset:
    """Drop the counts at each end that together have under `_TAIL` of the rounds.

    Large tags spread the rounds so thinly that no one count is common, even near the trigger.
    """
    frequency = result["frequency"].values
    from_the_ends = np.minimum(frequency.cumsum(), frequency[::-1].cumsum()[::-1])
    return result.isel(count=from_the_ends >= _TAIL)


def _draw_count(figure: Figure, result: xr.Dataset) -> None:
    figure.set_size_inches(7, 7.2)
    panels: Any = figure.subplots(3, height_ratios=[3, 1.6, 1.8])
    edges, frequencies, effects = panels
    table = ParTable.recorded_in(result)
    without = f", without {table.without}" if table.without else ""
    game = rules_in_brief(rules_of(result))
    title = f"{table.bet}, paying {table.typed_pays}\n{game}{without}"
    figure.suptitle(f"{title}, {short_percent(result.penetration)} penetration", size=10, wrap=True)
    frequencies.sharex(edges)
    _draw_edges(edges, result)
    shown = _without_tails(result)
    frequencies.bar(shown["count"].values, 100 * shown["frequency"].values, color=SKY)
    frequencies.set(title="Frequency", ylabel="% of rounds")
    frequencies.set_xlabel(f"Count before the deal ({_count_in_words(result)})")
    frequencies.locator_params(axis="x", integer=True, nbins=16, min_n_ticks=1)
    _draw_effects(effects, result)


def _draw_edges(axes: Any, result: xr.Dataset) -> None:
    shown = _without_tails(result)
    trigger = result["trigger"].item()
    counts = shown["count"].values
    edge = 100 * shown["edge"].values
    margin = 100 * _STANDARD_ERRORS * shown["stderr"].values
    colours = np.where(edge > 0, NAVY, RUST)
    axes.bar(counts, edge, yerr=margin, color=colours, error_kw={"ecolor": "#777777", "lw": 1})
    axes.axhline(0, color="#111111", linewidth=0.8)
    axes.set(title="Edge, with two standard errors", ylabel="% of the bet")
    if math.isfinite(trigger):
        win = f"{result['tagged_win_per_100'].item():.3g} units in 100 rounds"
        label = f"Betting from {signed(trigger)} wins {win}"
        axes.axvline(trigger - 0.5, color="#111111", linewidth=0.8, linestyle="--", label=label)
        axes.legend(loc="upper left", frameon=True, edgecolor="none", framealpha=1)
    elif len(counts) == 1:
        axes.set_xlim(counts[0] - 5, counts[0] + 5)


def _draw_effects(axes: Any, result: xr.Dataset) -> None:
    groups = effects_by_group(result)
    effects, tags = zip(*groups.values(), strict=True)
    colours = [NAVY if effect > 0 else RUST for effect in effects]
    bars = axes.bar(list(groups), 100 * np.array(effects), color=colours)
    axes.bar_label(bars, map(signed, tags), size=9, padding=2)
    if not any(tags):
        axes.text(0.5, 0.75, _NO_TAGS, ha="center", transform=axes.transAxes)
    axes.axhline(0, color="#111111", linewidth=0.8)
    axes.margins(y=0.25)
    axes.tick_params(axis="x", labelsize=9, labelrotation=90 if len(groups) > 15 else 0)
    axes.set(title="Effect of removing one card, with its tag", ylabel="% of the bet")


_COUNT_FILES = {".csv": csv_along("count"), **pictures(_draw_count)}

VIEWS = (
    Views(SIDE, _side_report, _side_json, {".csv": csv_along("outcome")}),
    Views(SIDE_COUNT, _count_report, _count_json, _COUNT_FILES),
)
