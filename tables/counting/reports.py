"""Results of card counting as rows, and as pictures: by count, and of games ranked."""

from __future__ import annotations

import math
import textwrap
from typing import TYPE_CHECKING, Any

from ..lazy import pd, xr
from ..registry import Views, not_yet
from ..results.rows import common_counts, insurance_figures, records, rows_along
from ..results.schema import rules_of
from ..write.formats import Formats, csv_along, csv_bytes, pictures
from ..write.labels import dollars, short_percent
from ..write.palette import NAVY, RUST, SKY
from .betting import Ramp
from .index_card import draw_index_card
from .indices import Index
from .kinds import BETS, COMPARISON, COUNTS, INDICES, REMOVAL, count_in_words
from .labels import seats_and_wonging as seats
from .labels import wonging_phrases
from .reading import DECLINE, INSURANCE, TAKE

if TYPE_CHECKING:
    import numpy as np
    from matplotlib.figure import Figure

_STANDARD_ERRORS = 2


def stakes_in_words(comparison: xr.Dataset) -> str:
    made = comparison.attrs
    bets = f"a {made['spread_low']}-{made['spread_high']} spread"
    if "table_low" in made:
        bets += f" from {dollars(made['table_low'])} to {dollars(made['table_high'])}"
    risk = f"{dollars(made['bankroll'])} at {short_percent(made['ruin'])} ruin"
    return f"{risk}, {bets}, {dollars(made['chip'])} chips"


def index_records(indices: xr.Dataset) -> list[dict[str, Any]]:
    """Each index with its figures. That for insurance comes first, if there is one."""
    rows = records(indices, "entry")
    if math.isfinite(count := indices["insurance"].item()):
        rule = Index(INSURANCE, "A", int(count), TAKE, DECLINE)
        rows.insert(0, rule._asdict() | insurance_figures(indices))
    return rows


def _indices_csv(indices: xr.Dataset) -> bytes:
    names = [name for name, variable in INDICES.variables.items() if variable.dims]
    return csv_bytes(pd.DataFrame(index_records(indices), columns=names))


def _advantage(result: xr.Dataset) -> list[np.ndarray]:
    """The EV by count and its error, as percentages of all that is bet, with any luck taken out."""
    prefix = "adjusted_" if "adjusted_ev" in result else ""
    return [100 * result[prefix + name].values / result.spots for name in ("ev", "stderr")]


def _draw_counts(figure: Figure, result: xr.Dataset) -> None:
    shown, priced = common_counts(result), "bet" in result
    figure.set_size_inches(7, 6.5 if priced else 5.2)
    heights = [3, 2, 1.5] if priced else [3, 2]
    panels: Any = figure.subplots(len(heights), sharex=True, height_ratios=heights)
    title = f"{rules_of(result)}\n{seats(result)}, {short_percent(result.penetration)} penetration"
    figure.suptitle(title, size=10, wrap=True)
    counts, (ev, stderr) = shown["count"].values, _advantage(shown)
    reach = _STANDARD_ERRORS * stderr
    colours = [NAVY if value > 0 else RUST for value in ev]
    panels[0].bar(counts, ev, yerr=reach, color=colours, error_kw={"ecolor": "#777777", "lw": 1})
    panels[0].axhline(0, color="#111111", linewidth=0.8)
    panels[0].set(title="Advantage, with two standard errors", ylabel="% of the bet")
    panels[1].bar(counts, 100 * shown["frequency"].values, color=SKY)
    panels[1].set(title="Frequency", ylabel="% of rounds")
    if priced:
        bets = result["bet"].sel(count=slice(counts[0], counts[-1]))
        panels[2].step(bets["count"].values, bets.values, where="mid", color=NAVY)
        panels[2].set(title="Bet", ylabel="Units", ylim=(0, None))
    panels[-1].set_xlabel(f"Count before the deal ({count_in_words(result)})", wrap=True)
    panels[-1].locator_params(axis="x", integer=True, nbins=16)


def _comparison_csv(ranked: xr.Dataset) -> bytes:
    return csv_bytes(rows_along(ranked, "game").drop(columns="rules"))


def _draw_comparison(figure: Figure, ranked: xr.Dataset) -> None:
    rows, wins = records(ranked, "game"), ranked["win_per_hour"].fillna(0).values
    reach = (ranked["win_per_hour_high"] - ranked["win_per_hour"]).fillna(0).values
    figure.set_size_inches(7, min(1.5 + 0.45 * len(rows), 100))
    player = ", ".join([ranked.attrs["system"], *wonging_phrases(ranked)])
    title = f"{player}: {stakes_in_words(ranked)}"
    figure.suptitle(textwrap.fill(title, 88), size=10)  # Its own wrapping takes $ for mathematics.
    axes, places = figure.add_subplot(), range(len(rows))
    bars = axes.barh(places, wins, 0.6, xerr=reach, color=SKY, error_kw={"lw": 1})
    axes.bar_label(bars, list(map(_win_and_bets, rows)), padding=4, size=8)
    axes.set_yticks(places, list(map(_game_and_deal, rows)), size=9)
    axes.set(title=f"Win per hour, with {short_percent(ranked.attrs['confidence'])} intervals")
    axes.set(xlim=(0, 1.5 * (wins + reach).max() or 1), ylim=(len(rows) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(lambda amount, _: dollars(amount))
    axes.grid(axis="y", visible=False)


def _game_and_deal(row: dict[str, Any]) -> str:
    spots = f", {row['spots']} spots" if row["spots"] > 1 else ""
    return textwrap.fill(f"{row['game']}, {short_percent(row['penetration'])}{spots}", 32)


def _win_and_bets(row: dict[str, Any]) -> str:
    if row["reason"]:
        score = f"; SCORE {row['score']:.1f}" if math.isfinite(row["score"]) else ""
        return f"No ramp meets the risk{score}"
    bets = [dollars(row["unit"] * bet) for bet in Ramp.of(row["ramp"]).bets]
    return f"{dollars(row['win_per_hour'], cents=True)}, betting {bets[0]} to {bets[-1]}"


_BY_COUNT: Formats = {".csv": csv_along("count"), **pictures(_draw_counts)}

VIEWS = (
    Views(REMOVAL, not_yet, not_yet, {".csv": csv_along("card")}),
    Views(INDICES, not_yet, not_yet, {".csv": _indices_csv, **pictures(draw_index_card)}),
    Views(COUNTS, not_yet, not_yet, _BY_COUNT),
    Views(BETS, not_yet, not_yet, _BY_COUNT),
    Views(COMPARISON, not_yet, not_yet, {".csv": _comparison_csv, **pictures(_draw_comparison)}),
)
