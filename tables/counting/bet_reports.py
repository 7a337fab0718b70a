"""The reports, JSON and pictures of what bets win: one ramp, several side by side, games ranked."""

from __future__ import annotations

import math
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..game.rules import rules_from_json
from ..lazy import xr
from ..registry import Views
from ..results.rows import records, rows_along, signed
from ..results.schema import rules_of
from ..write.formats import csv_bytes, pictures
from ..write.labels import dealing, dollars, percent, short_percent
from ..write.palette import SKY
from ..write.report.document import Record, Report
from ..write.report.parts import Block, Entry, Facts, Grid, Number, number
from .betting import Ramp
from .kinds import BETS, COMPARISON, PRICED, system_in
from .labels import (
    counter_fields,
    game_facts,
    on_each,
    ramp_in_dollars,
    seats_and_wonging,
    wonging_phrases,
)
from .reports import FILES_BY_COUNT
from .systems import in_shoe, reckoning_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

GameRow = dict[str, Any]  # One game of a comparison, by the names of its variables

_RANKING_HEADER = ["", "Game", "Dealt", "Indices", "Pace", "Win per hour", "SD", "SCORE", "Ruin"]
_BETS_HEADER = ["", "Start", "Bets, and the count from which each is made"]
_IN_FULL = ",.16g"  # An amount as it was typed, with no exponent and no added zeros
_BET_IN_FULL = ",.8g"  # Fewer digits, which hide the rounding of a bet times its unit
_NO_ERRORS = (
    "Every figure assumes a player who makes no errors in counting or in play, "
    "no cover and no early shuffles."
)


def money(amount: float, unit: float, spec: str = ",.0f") -> str:
    """Format an amount in dollars, or in units if the unit was left at 1."""
    text = format(amount, spec)
    if unit == 1:
        return f"{text} units"
    digits = text.lstrip("+-")
    sign = text.removesuffix(digits)
    return f"{sign}${digits}"


def is_conclusive(priced: xr.Dataset) -> bool:
    """Say whether the run was long enough to tell a winning ramp from a losing one."""
    return bool(priced["ci_low"] > 0 or priced["ci_high"] < 0)


class _PricedRamp:
    """A priced ramp's figures in words. One that a stored file lacks is NaN, and is left out."""

    def __init__(self, priced: xr.Dataset) -> None:
        self._priced = priced
        self._settings = priced.attrs
        self._unit = priced.attrs.get("unit", 1)
        figures = {name: priced[name].item() for name in PRICED if name in priced}
        self._figures = defaultdict(lambda: math.nan, figures)

    def answer(self) -> str:
        figures = self._figures
        if math.isnan(figures["win_per_hour"]):
            win = figures["win_per_100"]
            amount = f"{abs(win):,.2f} units in 100 rounds"
        else:
            win = figures["win_per_hour"]
            swing = money(figures["sd_per_hour"], self._unit)
            amount = f"{money(abs(win), self._unit, ',.2f')} an hour, give or take {swing}"
        verb = "win" if win > 0 else "lose"
        if not is_conclusive(self._priced):
            return f"These bets seem to {verb} {amount}, but the run is too short to be sure."
        answer = f"These bets {verb} {amount}."
        if bankroll := self._settings.get("bankroll"):
            stake = money(bankroll, self._unit, _IN_FULL)
            answer += f" The chance of ever losing all {stake} is {self._risk()}."
        return answer

    def facts(self, *, is_one_pace: bool = True) -> dict[str, str]:
        """State the figures. Beside ramps at other paces, the pace has a line of its own."""
        figures = self._figures
        facts = _run_facts(self._priced) | {"Ramp": self._settings["ramp"]}
        if self._unit != 1:
            bets = [bet * self._unit for bet in Ramp.of(self._settings["ramp"]).bets]
            facts["Bets"] = " ".join(money(bet, self._unit, _BET_IN_FULL) for bet in bets)
        facts |= {
            "Mean bet": f"{figures['mean_bet']:,.3f} units{on_each(self._settings['spots'])}",
            "Rounds played": f"{figures['played']:.1%}",
            "Win per 100 rounds": self._win("win_per_100", "ci_high", 1, ",.3f"),
            "Standard deviation": f"{figures['sd']:,.3f} units a round",
            "Advantage": self._advantage(),
        }
        return facts | self._hourly_facts(is_one_pace) | self._long_run_facts() | self._risk_facts()

    def _hourly_facts(self, is_one_pace: bool) -> dict[str, str]:
        if "rounds_per_hour" not in self._settings:
            return {}
        pace = f"{round(self._settings['rounds_per_hour'], 1):g}"
        win = self._win("win_per_hour", "win_per_hour_high", self._unit, ",.2f")
        sd = money(self._figures["sd_per_hour"], self._unit, ",.1f" if self._unit == 1 else ",.0f")
        if is_one_pace:
            return {f"Win per hour of {pace}": win, "SD of an hour": sd}
        return {"Rounds per hour": pace, "Win per hour": win, "SD of an hour": sd}

    def _long_run_facts(self) -> dict[str, str]:
        figures = self._figures
        kelly = money(self._unit * figures["kelly_bankroll"], self._unit)
        facts = {
            "N0, in rounds": f"{figures['n0']:,.0f}{self._interval('n0', ',.0f')}",
            "SCORE": f"{figures['score']:,.2f}{self._interval('score', ',.2f')}",
            "Kelly bankroll": kelly + self._interval("kelly_bankroll", ",.0f", scale=self._unit),
        }
        if ruin := self._settings.get("ruin"):
            needed = money(figures["bankroll_needed"], self._unit)
            interval = self._interval("bankroll_needed", ",.0f")
            facts[f"Bankroll for {short_percent(ruin)} ruin"] = needed + interval
        return facts if self._wins else dict.fromkeys(facts, "none: the ramp does not win")

    def _risk_facts(self) -> dict[str, str]:
        if bankroll := self._settings.get("bankroll"):
            return {
                "Bankroll": money(bankroll, self._unit, _IN_FULL),
                "Risk of ruin": self._risk() + self._interval("risk_of_ruin", ".3g", scale=100),
            }
        if "ruin" in self._settings:
            return {}
        return {"Risk of ruin": "give --bankroll" if self._wins else "100%"}

    @property
    def _wins(self) -> bool:
        return math.isfinite(self._figures["n0"])

    def _risk(self) -> str:
        return f"{100 * self._figures['risk_of_ruin']:.3g}%"

    def _advantage(self) -> str:
        advantage = self._figures["advantage"]
        half_width = self._figures["advantage_high"] - advantage
        interval = "" if math.isnan(half_width) else f" ± {half_width:.3%}"
        return f"{percent(advantage)}{interval} per unit bet"

    def _win(self, name: str, upper_end: str, unit: float, spec: str) -> str:
        win = money(self._figures[name], unit, f"+z{spec}")
        half_width = self._figures[upper_end] - self._figures[name]
        if math.isnan(half_width):
            return f"{win} (too few shoes for an interval)"
        return f"{win.removesuffix(' units')} ± {money(half_width, unit, spec)}"

    def _interval(self, name: str, spec: str, scale: float = 1) -> str:
        """Give a figure's interval in brackets, or nothing if it has none."""
        low, high = (scale * self._figures[f"{name}_{end}"] for end in ("low", "high"))
        if not low < high:
            return ""
        if math.isinf(high):
            return f" ({low:{spec}} or more)"
        return f" ({low:{spec}} to {high:{spec}})"


def _run_facts(result: xr.Dataset) -> dict[str, str]:
    return game_facts(result) | {"Run": dealing(result), "Table": seats_and_wonging(result)}


def _about_intervals(confidence: float) -> str:
    return (
        f"Intervals have {short_percent(confidence)} confidence. "
        "They are the run's error, not the swing of a session."
    )


def _bets_report(priced: xr.Dataset) -> Report:
    ramp = _PricedRamp(priced)
    blocks = [ramp.answer(), Facts(ramp.facts()), _about_intervals(priced.attrs["confidence"])]
    return Report("What a bet ramp wins", blocks)


def _bets_fields(priced: xr.Dataset) -> dict[str, Any]:
    return counter_fields(priced) | {"counts": records(priced, "count")}


@dataclass(frozen=True)
class PricedRun:
    """A stored run with its priced ramp, or else the reason why no ramp serves it."""

    file: str
    run: xr.Dataset
    priced: xr.Dataset | None
    reason: str = ""

    def facts(self, *, is_one_pace: bool) -> dict[str, str]:
        if self.priced is None:
            return _run_facts(self.run) | {"Ramp": self.reason}
        return _PricedRamp(self.priced).facts(is_one_pace=is_one_pace)

    def json_fields(self) -> dict[str, Any]:
        fields = {"file": self.file, "rules": rules_of(self.run).to_dict()}
        if self.priced is None:
            return fields | dict.fromkeys(("unit", "ramp", *PRICED)) | {"reason": self.reason}
        return fields | _bets_fields(self.priced)


@dataclass(frozen=True)
class SideBySide(Record):
    """Several runs that were priced with the same money."""

    runs: Sequence[PricedRun]
    confidence: float

    def report(self) -> Report:
        paces = {priced.attrs["rounds_per_hour"] for _, priced in self._priced}
        columns = [run.facts(is_one_pace=len(paces) == 1) for run in self.runs]
        fullest_first = sorted(columns, key=len, reverse=True)
        labels = dict.fromkeys(label for column in fullest_first for label in column)
        rows = [[label, *(column.get(label, "") for column in columns)] for label in labels]
        header = ["", *(run.file for run in self.runs)]
        grid = Grid(header, rows, left=len(header))
        return Report(
            "Runs side by side", [self._answer(), grid, _about_intervals(self.confidence)]
        )

    def json_fields(self) -> dict[str, Any]:
        """Return each run's fields. The first gives the `rules` that every command's JSON has."""
        runs = [run.json_fields() for run in self.runs]
        return {"rules": runs[0]["rules"], "runs": runs}

    @property
    def _priced(self) -> list[tuple[str, xr.Dataset]]:
        return [(run.file, run.priced) for run in self.runs if run.priced is not None]

    def _answer(self) -> str:
        if not self._priced:
            return "No ramp serves any of these runs."
        file, best = max(self._priced, key=lambda each: each[1]["win_per_hour"].item())
        return f"{file} comes out best by the hour. {_PricedRamp(best).answer()}"


def _comparison_report(ranked: xr.Dataset) -> Report:
    games = records(ranked, "game")
    figures = [[str(rank), *_ranking_row(game)] for rank, game in enumerate(games, start=1)]
    bets = [
        [str(rank), signed(game["start"]), _bets_in_words(game)]
        for rank, game in enumerate(games, start=1)
    ]
    key = (
        "Dealt is the penetration, Pace the rounds in an hour, SD the swing of an hour, and Start "
        "the running count of a new shoe. Games with no ramp are ranked by SCORE. Intervals have "
        f"{short_percent(ranked.attrs['confidence'])} confidence, and are the runs' error."
    )
    blocks: list[Block] = [
        " ".join([_comparison_answer(games[0]), *_warnings(ranked, games)]),
        Facts(_comparison_facts(ranked, games)),
        Grid(_RANKING_HEADER, figures, left=2),
        Grid(_BETS_HEADER, bets, left=3),
        f"{_NO_ERRORS} {key}",
    ]
    return Report("Games ranked for a counter", blocks)


def _has_ramp(game: GameRow) -> bool:
    """Whether some ramp meets the risk. Otherwise the game's `reason` says why none does."""
    return not game["reason"]


def _comparison_answer(best: GameRow) -> str:
    if not _has_ramp(best):
        return "No game has a ramp that wins within this risk of ruin."
    return (
        f"The best game is {best['game']}{_several_spots(best)}, dealt to "
        f"{short_percent(best['penetration'])}. Betting {_range_of_bets(best)}, it wins "
        f"{dollars(best['win_per_hour'], cents=True)} an hour."
    )


def _warnings(ranked: xr.Dataset, games: list[GameRow]) -> list[str]:
    """Name the ranks that are too close to call, and those that may win by luck alone."""
    ties = [
        f"{rank} and {other}"
        for rank, others in enumerate(tied_ranks(ranked), start=1)
        for other in others
        if other > rank
    ]
    doubtful = [
        str(rank)
        for rank, game in enumerate(games, start=1)
        if _has_ramp(game) and not game["ci_low"] > 0
    ]
    warnings = []
    if ties:
        warnings.append(f"These cannot be told apart without more --rounds: {', '.join(ties)}.")
    if doubtful:
        warnings.append(f"These may not win at all, and need more --rounds: {', '.join(doubtful)}.")
    return warnings


def tied_ranks(ranked: xr.Dataset) -> list[list[int]]:
    """List, for each game, the ranks of those that differ from it by less than the error.

    Games with a ramp are told apart by their win, and the rest by their SCORE.
    """
    has_ramp = ranked["win_per_hour"].notnull().values
    figure = np.where(has_ramp, ranked["win_per_hour"], ranked["score"])
    half_width = np.where(has_ramp, ranked["win_per_hour_high"], ranked["score_high"]) - figure
    is_apart = abs(figure - figure[:, None]) > np.hypot(half_width, half_width[:, None])
    is_comparable = np.isfinite(figure + figure[:, None]) & (has_ramp == has_ramp[:, None])
    is_tied = is_comparable & ~is_apart & ~np.identity(len(figure), bool)
    return [(1 + np.flatnonzero(row)).tolist() for row in is_tied]


def _comparison_facts(ranked: xr.Dataset, games: list[GameRow]) -> dict[str, str]:
    settings = ranked.attrs
    systems = (in_shoe(system_in(ranked), rules_from_json(game["rules"])) for game in games)
    facts = {
        "Count": "; ".join(dict.fromkeys(map(reckoning_of, systems))),
        "Stakes": _stakes_in_words(ranked),
        "Player": ", ".join(wonging_phrases(ranked)),
        "Others": str(settings.get("others") or ""),
        "Played": f"{settings['rounds']:,} rounds of each, seed {settings['seed']}",
    }
    return {label: text for label, text in facts.items() if text}


def _stakes_in_words(ranked: xr.Dataset) -> str:
    settings = ranked.attrs
    bets = f"a {settings['spread_low']}-{settings['spread_high']} spread"
    if "table_low" in settings:
        bets += f" from {dollars(settings['table_low'])} to {dollars(settings['table_high'])}"
    risk = f"{dollars(settings['bankroll'])} at {short_percent(settings['ruin'])} ruin"
    return f"{risk}, {bets}, {dollars(settings['chip'])} chips"


def _ranking_row(game: GameRow) -> list[Entry]:
    setting = [
        game["game"] + _several_spots(game),
        short_percent(game["penetration"]),
        str(game.get("indices", "")),
        f"{round(game['rounds_per_hour'], 1):g}",
    ]
    score = number(game["score"], ".1f") if math.isfinite(game["score"]) else "loses"
    if not _has_ramp(game):
        return [*setting, "no ramp", "", score, ""]
    half_width = game["win_per_hour_high"] - game["win_per_hour"]
    interval = "unknown" if math.isnan(half_width) else dollars(half_width, cents=True)
    win = Number(f"{dollars(game['win_per_hour'], cents=True)} ± {interval}", game["win_per_hour"])
    sd = Number(f"${game['sd_per_hour']:,.0f}", game["sd_per_hour"])
    return [*setting, win, sd, score, number(game["risk_of_ruin"], ".1%")]


def _bets_in_words(game: GameRow) -> str:
    return ramp_in_dollars(game["ramp"], game["unit"]) if _has_ramp(game) else game["reason"]


def _several_spots(game: GameRow) -> str:
    return f", {game['spots']} spots" if game["spots"] > 1 else ""


def _comparison_fields(ranked: xr.Dataset) -> dict[str, Any]:
    """Return each game's figures. The best gives the `rules` that every command's JSON has."""
    games = records(ranked, "game")
    for game, ties in zip(games, tied_ranks(ranked), strict=True):
        game["rules"] = rules_from_json(game["rules"]).to_dict()
        game["tied_with"] = ties
        del game["number"]
        if _has_ramp(game):
            del game["reason"]
        else:
            game["ramp"] = None
    return {"rules": games[0]["rules"], **counter_fields(ranked), "games": games}


def _comparison_csv(ranked: xr.Dataset) -> bytes:
    return csv_bytes(rows_along(ranked, "game").drop(columns="rules"))


def _draw_comparison(figure: Figure, ranked: xr.Dataset) -> None:
    games = records(ranked, "game")
    figure.set_size_inches(7, min(1.5 + 0.45 * len(games), 100))
    player = ", ".join([ranked.attrs["system"], *wonging_phrases(ranked)])
    title = f"{player}: {_stakes_in_words(ranked)}"
    figure.suptitle(title, size=10, wrap=True)

    wins = ranked["win_per_hour"].fillna(0).values
    half_widths = (ranked["win_per_hour_high"] - ranked["win_per_hour"]).fillna(0).values
    places = range(len(games))
    axes = figure.add_subplot()
    bars = axes.barh(places, wins, 0.6, xerr=half_widths, color=SKY, error_kw={"lw": 1})
    axes.bar_label(bars, list(map(_bar_label, games)), padding=4, size=8)
    axes.set_yticks(places, list(map(_tick_label, games)), size=9)
    axes.set(title=f"Win per hour, with {short_percent(ranked.attrs['confidence'])} intervals")
    with_labels = 1.5 * (wins + half_widths).max()  # It is 0 if no game has a ramp.
    axes.set(xlim=(0, with_labels or 1), ylim=(len(games) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(lambda amount, _: dollars(amount))
    axes.grid(axis="y", visible=False)


def _tick_label(game: GameRow) -> str:
    label = f"{game['game']}, {short_percent(game['penetration'])}{_several_spots(game)}"
    return textwrap.fill(label, 32)


def _bar_label(game: GameRow) -> str:
    if _has_ramp(game):
        return f"{dollars(game['win_per_hour'], cents=True)}, betting {_range_of_bets(game)}"
    score = f"; SCORE {game['score']:.1f}" if math.isfinite(game["score"]) else ""
    return f"No ramp meets the risk{score}"


def _range_of_bets(game: GameRow) -> str:
    bets = [dollars(game["unit"] * bet) for bet in Ramp.of(game["ramp"]).bets]
    return f"{bets[0]} to {bets[-1]}"


_FILES_OF_COMPARISON = {".csv": _comparison_csv, **pictures(_draw_comparison)}

VIEWS = (
    Views(BETS, _bets_report, _bets_fields, FILES_BY_COUNT),
    Views(COMPARISON, _comparison_report, _comparison_fields, _FILES_OF_COMPARISON),
)
