"""A side bet's results as rows, and the picture of its edge against the count."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from ..lazy import xr
from ..registry import Views, not_yet
from ..results.rows import records, signed
from ..results.schema import rules_of
from ..write.formats import csv_along, pictures
from ..write.labels import short_percent
from ..write.palette import NAVY, RUST, SKY
from .bet import LOSES
from .kinds import SIDE, SIDE_COUNT
from .parts import card_names
from .tags import alike

if TYPE_CHECKING:
    from matplotlib.figure import Figure


# A side bet's par table, which describes itself for screens, sheets and JSON.

HEADER = ("Outcome", "Pays", "Chance", "1 in", "Return")


class ParTable(NamedTuple):
    bet: str
    outcomes: tuple[str, ...]  # The last is `loses`.
    pays: np.ndarray  # [outcome]: odds to 1, and -1 for a loss
    chances: np.ndarray  # [outcome]
    without: str = ""  # The cards that are out of the shoe
    terms: str = ""  # The bet in words

    @classmethod
    def recorded_in(cls, result: Any) -> Self:
        outcomes, settings = tuple(result["outcome"].values.tolist()), result.attrs
        pays, chances = result["pays"].values, result["chance"].values
        words = (settings.get(name, "") for name in ("without", "terms"))
        return cls(settings["bet"], outcomes, pays, chances, *words)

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
    def odds(self) -> str:
        """Its pays, as `--pays` takes them."""
        each = zip(self.outcomes, self.pays, strict=True)
        return ",".join(f"{pay:.10g}" for name, pay in each if name != LOSES)

    def figures(self) -> dict[str, float]:
        ev = self.ev
        return {"ev": ev, "house_edge": -ev, "sd": self.sd, "hit_frequency": self.hit_frequency}

    def fields(self) -> dict[str, Any]:
        """For JSON."""
        each = zip(self.outcomes, self.pays.tolist(), self.chances.tolist(), strict=True)
        outcomes = [{"outcome": name, "pays": pay, "chance": chance} for name, pay, chance in each]
        without = self.without.split()
        return {"bet": self.bet, "without": without, **self.figures(), "outcomes": outcomes}

    def rows(self) -> list[tuple[str, ...]]:
        """What is printed under `HEADER`, with the total last."""
        each = zip(self.outcomes, self.pays, self.chances, self.contributions, strict=True)
        rows = [
            (name, _odds(pay), f"{chance:.6%}", _one_in(chance), f"{share:+z.4%}")
            for name, pay, chance, share in each
        ]
        return [*rows, ("Total", "", f"{self.chances.sum():.6%}", "", f"{self.ev:+z.4%}")]

    def summary(self) -> dict[str, str]:
        """What is printed after the rows."""
        hits, warning = self.hit_frequency, ", in the player's favour" * self.favours_player
        return {
            "House edge": f"{-self.ev:z.4%} (exact), for an RTP of {1 + self.ev:z.4%}{warning}",
            "Hit frequency": f"{hits:.4%}, or 1 in {_one_in(hits)}" if hits else "never wins",
            "SD": f"{self.sd:,.4f} bets",
        }


def _odds(pay: float) -> str:
    if pay > 0:
        return f"{pay:,.10g} to 1"
    return f"{pay:g}" if pay else "push"


def _one_in(chance: float) -> str:
    if not chance:
        return "never"
    return f"{1 / chance:,.{2 if chance > 0.01 else 0}f}"


# A side bet's results as rows, and the picture of its edge against the count.

_STANDARD_ERRORS = 2
_TAIL = 3e-4  # Of the rounds, at each end

NO_TAGS = "No one card changes the EV, so no tags are suggested."


def effects_by_group(result: xr.Dataset) -> dict[str, tuple[float, float]]:
    """The effect and the tag of each group of cards that are alike in both."""
    cards = {name: card for card, name in card_names(rules_of(result), in_letters=True).items()}
    rows = (row for row in records(result, "card") if math.isfinite(row["effect"]))
    held = {cards[row["card"]]: (row["effect"], row["tag"]) for row in rows}
    return {label: held[card] for label, card in alike(held).items()}


def count_in_words(result: xr.Dataset) -> str:
    start = signed(result["start"].item())
    if not result["is_true_count"]:
        return f"running count, from {start}"
    return "true count, floored" + (
        f", with the running count from {start}" if start != "0" else ""
    )


def _without_tails(result: xr.Dataset) -> xr.Dataset:
    """Large tags spread the rounds so thinly that no count is common, even near the trigger."""
    frequency = result["frequency"].values
    from_the_ends = np.minimum(frequency.cumsum(), frequency[::-1].cumsum()[::-1])
    return result.isel(count=from_the_ends >= _TAIL)


def _draw_count(figure: Figure, result: xr.Dataset) -> None:
    figure.set_size_inches(7, 7.2)
    panels: Any = figure.subplots(3, height_ratios=[3, 1.6, 1.8])
    edges, frequencies, effects = panels
    table = ParTable.recorded_in(result)
    without = f", without {table.without}" if table.without else ""
    title = f"{table.bet}, paying {table.odds}\n{rules_of(result)}{without}"
    figure.suptitle(f"{title}, {short_percent(result.penetration)} penetration", size=10, wrap=True)
    frequencies.sharex(edges)
    _draw_edges(edges, result)
    shown = _without_tails(result)
    frequencies.bar(shown["count"].values, 100 * shown["frequency"].values, color=SKY)
    frequencies.set(title="Frequency", ylabel="% of rounds")
    frequencies.set_xlabel(f"Count before the deal ({count_in_words(result)})")
    frequencies.locator_params(axis="x", integer=True, nbins=16, min_n_ticks=1)
    _draw_effects(effects, result)


def _draw_edges(axes: Any, result: xr.Dataset) -> None:
    shown, trigger = _without_tails(result), result["trigger"].item()
    counts, edge = shown["count"].values, 100 * shown["edge"].values
    reach = 100 * _STANDARD_ERRORS * shown["stderr"].values
    colours = np.where(edge > 0, NAVY, RUST)
    axes.bar(counts, edge, yerr=reach, color=colours, error_kw={"ecolor": "#777777", "lw": 1})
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
        axes.text(0.5, 0.75, NO_TAGS, ha="center", transform=axes.transAxes)
    axes.axhline(0, color="#111111", linewidth=0.8)
    axes.margins(y=0.25)
    axes.tick_params(axis="x", labelsize=9, labelrotation=90 if len(groups) > 15 else 0)
    axes.set(title="Effect of removing one card, with its tag", ylabel="% of the bet")


VIEWS = (
    Views(SIDE, not_yet, not_yet, {".csv": csv_along("outcome")}),
    Views(SIDE_COUNT, not_yet, not_yet, {".csv": csv_along("count"), **pictures(_draw_count)}),
)
