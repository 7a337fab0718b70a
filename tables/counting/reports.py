"""The reports, JSON, rows and pictures of effects of removal, indices, and a run by the count."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from ..game.cards import ace_first
from ..lazy import pd, xr
from ..registry import Views
from ..results.intervals import CONFIDENCE, t_score
from ..results.rows import records, signed
from ..results.schema import rules_of
from ..write.formats import Formats, csv_along, csv_bytes, pictures
from ..write.labels import (
    covariance_fact,
    percent,
    rounds_dealt,
    rules_in_brief,
    short_percent,
    simulated_ev,
)
from ..write.palette import NAVY, RUST, SKY
from ..write.report.document import Report
from ..write.report.parts import Block, Entry, Facts, Grid, Number, number
from .betting import FLAT
from .index_card import draw_index_card, index_layout, insurance_advice
from .indices import Index
from .kinds import COUNTS, INDICES, REMOVAL, WONGING, system_in, without_luck
from .labels import count_in_words, counter_fields, game_facts, play_in_words, seats_and_wonging
from .reading import DECLINE, INSURANCE, TAKE

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COMMON_SHARE = 1e-3  # The share of rounds that a count needs to be listed or drawn
_STANDARD_ERRORS = 2  # In an error bar
_INDEX_HEADER = ["Hand", "At or above", "Below", "Index", "Break-even count", "Gain per 100"]
_INDEX_KEY = (
    "The break-even count is unrounded, ± its standard error, widened for smoothing. Gains are in "
    "units per 100 rounds."
)


def _removal_report(removal: xr.Dataset) -> Report:
    is_insurable = bool(removal["insurance_effect"].notnull().any())
    ev = f"{percent(removal['ev'].item(), 4)} (exact, composition play)"
    rows = [
        (
            card["card"],
            signed(card["tag"]),
            _effect(card["effect"]),
            _effect(card["insurance_effect"]) if is_insurable else "not offered",
        )
        for card in ace_first(records(removal, "card"))
    ]
    scores = {"Betting correlation": number(removal["betting_correlation"].item(), ".3f")}
    if is_insurable:
        scores["Insurance correlation"] = number(removal["insurance_correlation"].item(), ".3f")
    if "playing_efficiency" in removal:
        scores["Playing efficiency"] = number(removal["playing_efficiency"].item(), ".2f")
    blocks = [
        _removal_answer(removal),
        Facts(game_facts(removal) | {"EV per round": ev}),
        Grid(["Card removed", "Tag", "Change in EV", "Change in insurance"], rows),
        Facts(scores),
    ]
    return Report("Effects of removal", blocks)


def _removal_answer(removal: xr.Dataset) -> str:
    effect = removal["effect"]
    best = _name_card(effect.idxmax().item())
    worst = _name_card(effect.idxmin().item())
    answer = f"You gain most when {best} leaves the shoe, and lose most when {worst} does."
    correlation = removal["betting_correlation"].item()
    if math.isnan(correlation):
        return answer
    name = system_in(removal).name
    return f"{answer} For sizing bets, a count by {name} scores {correlation:.2f}, where 1 is best."


def _name_card(card: str) -> str:
    return {"A": "an ace", "8": "an 8"}.get(card, f"a {card}")


def _effect(change: float) -> Entry:
    return "none to remove" if math.isnan(change) else Number(percent(change, 5), change)


def _removal_fields(removal: xr.Dataset) -> dict[str, Any]:
    return counter_fields(removal) | {"cards": records(removal, "card")}


def _indices_report(indices: xr.Dataset) -> Report:
    ramp = indices.attrs["ramp"]
    facts = game_facts(indices) | {
        "Dealt": rounds_dealt(indices, indices.attrs["rounds"]),
        "Bets": "flat" if ramp == FLAT else ramp,
    }
    blocks: list[Block] = [_indices_answer(indices), Facts(facts), index_layout(indices)]
    if entries := _with_insurance(indices):
        blocks += [Grid(_INDEX_HEADER, list(map(_index_row, entries)), left=3), _INDEX_KEY]
    return Report("Blackjack indices", blocks)


def _indices_answer(indices: xr.Dataset) -> str:
    insurance = f"{insurance_advice(indices)}."
    if not (entries := records(indices, "entry")):
        return f"{insurance} No index to list: try more --rounds, or a larger --top."
    best = max(entries, key=lambda entry: entry["gain"])
    return (
        f"{insurance} The change of play most worth learning is {best['hand']} against "
        f"{best['upcard']}, at {signed(best['index'])}."
    )


def _with_insurance(indices: xr.Dataset) -> list[dict[str, Any]]:
    """List each index with its figures, starting with that for insurance if there is one."""
    entries = records(indices, "entry")
    count = indices["insurance"].item()
    if not math.isfinite(count):
        return entries
    insurance = Index(INSURANCE, "A", int(count), TAKE, DECLINE)._asdict()
    for name in ("crossing", "stderr", "gain"):
        insurance[name] = indices[f"insurance_{name}"].item()
    return [insurance, *entries]


def _index_row(entry: dict[str, Any]) -> list[Entry]:
    cell = INSURANCE if entry["hand"] == INSURANCE else f"{entry['hand']} v {entry['upcard']}"
    crossing = ""
    if math.isfinite(entry["crossing"]):
        crossing = f"{entry['crossing']:+z.2f} ± {max(entry['stderr'], 0.01):.2f}"
    index = Number(signed(entry["index"]), entry["index"])
    gain = number(100 * entry["gain"], "z.5f")
    return [cell, entry["play"], entry["below"], index, crossing, gain]


def _indices_fields(indices: xr.Dataset) -> dict[str, Any]:
    count = indices["insurance"].item()
    return counter_fields(indices) | {
        "indices": records(indices, "entry"),
        "insurance": None if math.isnan(count) else int(count),
    }


def _indices_csv(indices: xr.Dataset) -> bytes:
    names = [name for name, variable in INDICES.variables.items() if variable.dims]
    return csv_bytes(pd.DataFrame(_with_insurance(indices), columns=names))


def _run_report(run: xr.Dataset) -> Report:
    listed = common_counts(without_luck(run))
    dealt = rounds_dealt(run, _total_rounds(run))
    if "enter" in run.attrs and "rounds_dealt" not in run.attrs:
        dealt = f"at least {dealt}"
    facts = game_facts(run) | {
        "Strategy": play_in_words(run),
        "Table": seats_and_wonging(run),
        "Dealt": dealt,
        **_played_fact(run),
        **_ev_facts(run),
        **covariance_fact(run, "spot_covariance", CONFIDENCE),
    }
    rows = [
        (
            Number(signed(row["count"]), row["count"]),
            number(row["frequency"], ".3%"),
            number(row["ev"], "+z.3%"),
            number(row["stderr"], ".4%") if row["stderr"] > 0 else "unknown",
            number(row["variance"], ".3f"),
        )
        for row in records(listed, "count")
    ]
    grid = Grid(["Count", "Frequency", "EV", "Standard error", "Variance"], rows, left=0)
    key = "Rarer counts are not listed here; --json and a .csv have them all."
    if (spots := run.attrs["spots"]) > 1:
        key = f"EVs and variances are of the {spots} spots together, in bets of one spot. {key}"
    return Report("Play by the count", [_run_answer(listed), Facts(facts), grid, key])


def _run_answer(run: xr.Dataset) -> str:
    """Name the count from which a round is worth playing.

    That is where a player who sat in from it upward would have won most, so a rare count that
    wins or loses by luck does not move it.
    """
    wins = (run["frequency"] * run["ev"]).fillna(0).values
    wins_from = wins[::-1].cumsum()[::-1]
    if not (wins_from > 0).any():
        return "In this run no high count gave you the edge."
    first = int(wins_from.argmax())
    count = signed(run["count"].values[first])
    share = run["frequency"].values[first:].sum()
    return (
        f"In this run you had the edge from a count of {count} up, which is {share:.0%} of the "
        "time. `bjlab count bet` turns that into bets and a win."
    )


def common_counts(result: xr.Dataset) -> xr.Dataset:
    """Keep the counts with at least one round in a thousand. They need not be consecutive."""
    shares = result["frequency"].values
    return result.isel(count=shares >= _COMMON_SHARE * shares.sum())


def _total_rounds(run: xr.Dataset) -> int:
    """Count the rounds, with those that were only watched if the run records them."""
    return run.attrs.get("rounds_dealt", run["rounds"].sum().item())


def _played_fact(run: xr.Dataset) -> dict[str, str]:
    if not run.attrs.keys() & WONGING:
        return {}
    played = f"{run['rounds'].sum().item():,} rounds, {run['frequency'].sum().item():.1%}"
    return {"Played": f"{played} of the time. EVs are of those, and frequencies of the time"}


def _ev_facts(run: xr.Dataset) -> dict[str, str]:
    plain = _ev_with_interval(run, "round_ev", "round_stderr")
    if "round_adjusted_ev" not in run:
        return {"EV per round": f"{plain}, with flat bets"}
    adjusted = _ev_with_interval(run, "round_adjusted_ev", "round_adjusted_stderr")
    return {"EV per round": f"{adjusted}, flat bets, luck taken out", "Plain mean": plain}


def _ev_with_interval(run: xr.Dataset, ev: str, stderr: str) -> str:
    t = t_score(1 - CONFIDENCE, run["samples"].item())
    return simulated_ev(run[ev].item(), t * run[stderr].item(), CONFIDENCE)


def _run_fields(run: xr.Dataset) -> dict[str, Any]:
    return counter_fields(run, without=("strategy", "rounds_dealt")) | {
        "ev": run["round_ev"],
        "stderr": run["round_stderr"],
        "adjusted_ev": run.get("round_adjusted_ev"),
        "adjusted_stderr": run.get("round_adjusted_stderr"),
        "rounds": _total_rounds(run),
        "seconds": run.encoding.get("seconds"),
        "counts": records(run, "count"),
    }


def _draw_by_count(figure: Figure, result: xr.Dataset) -> None:
    """Draw each count's advantage and frequency, and for a priced ramp its bet."""
    has_bets = "bet" in result
    figure.set_size_inches(7, 6.5 if has_bets else 5.2)
    heights = [3, 2, 1.5] if has_bets else [3, 2]
    panels: Any = figure.subplots(len(heights), sharex=True, height_ratios=heights)
    top, second, *_ = panels
    bottom = panels[-1]
    setting = f"{seats_and_wonging(result)}, {short_percent(result.penetration)} penetration"
    figure.suptitle(f"{rules_in_brief(rules_of(result))}\n{setting}", size=10, wrap=True)

    shown = common_counts(without_luck(result))
    counts = shown["count"].values
    advantage = 100 * shown["ev"].values / result.spots
    errors = _STANDARD_ERRORS * (100 * shown["stderr"].values / result.spots)
    colours = np.where(advantage > 0, NAVY, RUST).tolist()
    error_style = {"ecolor": "#777777", "lw": 1}
    top.bar(counts, advantage, yerr=errors, color=colours, error_kw=error_style)
    top.axhline(0, color="#111111", linewidth=0.8)
    top.set(title="Advantage, with two standard errors", ylabel="% of the bet")
    second.bar(counts, 100 * shown["frequency"].values, color=SKY)
    second.set(title="Frequency", ylabel="% of rounds")
    if has_bets:
        bets = result["bet"].sel(count=slice(counts[0], counts[-1]))
        bottom.step(bets["count"].values, bets.values, where="mid", color=NAVY)
        bottom.set(title="Bet", ylabel="Units", ylim=(0, None))
    bottom.set_xlabel(f"Count before the deal ({count_in_words(result)})", wrap=True)
    bottom.locator_params(axis="x", integer=True, nbins=16)


FILES_BY_COUNT: Formats = {".csv": csv_along("count"), **pictures(_draw_by_count)}
_FILES_OF_INDICES: Formats = {".csv": _indices_csv, **pictures(draw_index_card)}

VIEWS = (
    Views(REMOVAL, _removal_report, _removal_fields, {".csv": csv_along("card")}),
    Views(INDICES, _indices_report, _indices_fields, _FILES_OF_INDICES),
    Views(COUNTS, _run_report, _run_fields, FILES_BY_COUNT),
)
