"""Priced ramps as JSON, and on the screen: one with its figures, or several side by side."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ....solver.simulating import on_each
from ....tables.counting.betting import Ramp
from ....tables.counting.kinds import PRICED
from ....tables.counting.labels import seats_and_wonging as seats
from ....tables.lazy import Dataset
from ....tables.results.rows import records
from ....tables.write.labels import percent, short_percent
from ...terminal.results import dealing, fields_of, heading
from ...terminal.screen import columns, facts, show, single_figures

_LOSING = "none: the ramp does not win"


class Unpriced(NamedTuple):
    """A run that no ramp serves."""

    run: Dataset
    reason: str


def priced_fields(priced: Dataset | Unpriced) -> dict[str, Any]:
    if isinstance(priced, Unpriced):
        return dict.fromkeys(("unit", "ramp", *PRICED)) | {"reason": priced.reason}
    return fields_of(priced) | {"counts": records(priced, "count")}


def show_priced(
    files: Sequence[Path], priced: Sequence[Dataset | Unpriced], confidence: float
) -> None:
    paces = {own.attrs["rounds_per_hour"] for own in priced if not isinstance(own, Unpriced)}
    each = [_lines(own, is_one_pace=len(paces) == 1) for own in priced]
    sure = f"Intervals have {short_percent(confidence)} confidence."
    key = f"{sure} They are the run's error, not the swing of a session."
    if len(each) == 1:
        return show(facts(each[0]), "", key)
    labels = dict.fromkeys(label for lines in sorted(each, key=len)[::-1] for label in lines)
    rows = ([label, *(lines.get(label, "") for lines in each)] for label in labels)
    table = columns(["", *map(str, files)], rows, left=1 + len(files))
    table.columns[0].no_wrap = True
    return show(table, "", key)


def _lines(priced: Dataset | Unpriced, *, is_one_pace: bool) -> dict[str, str]:
    if isinstance(priced, Unpriced):
        return heading(priced.run) | _how_dealt(priced.run) | {"Ramp": priced.reason}
    return heading(priced) | _how_dealt(priced) | _Figures(priced).lines(is_one_pace=is_one_pace)


def _how_dealt(priced: Dataset) -> dict[str, str]:
    return {"Run": dealing(priced), "Table": seats(priced)}


def money(amount: float, unit: float, style: str = ",.0f") -> str:
    """In dollars, unless the unit was left at 1."""
    text = f"{amount:{style}}"
    digits = text.lstrip("+-")
    return f"{text} units" if unit == 1 else text.removesuffix(digits) + f"${digits}"


class _Figures:
    def __init__(self, priced: Dataset) -> None:
        self._figure, self._settings = single_figures(priced), priced.attrs
        self._unit, self._spots = priced.attrs["unit"], priced.attrs["spots"]

    def lines(self, *, is_one_pace: bool) -> dict[str, str]:
        figure, unit = self._figure, self._unit
        pace = f"{round(self._settings['rounds_per_hour'], 1):g}"
        per_hour = f"Win per hour of {pace}" if is_one_pace else "Win per hour"
        lines = {
            "Ramp": self._settings["ramp"],
            "Bets": "" if unit == 1 else self._bets(),
            "Mean bet": f"{figure['mean_bet']:,.3f} units{on_each(self._spots)}",
            "Rounds played": f"{figure['played']:.1%}",
            "Win per 100 rounds": self._win("win_per_100", "ci_high", 1, ",.3f"),
            "Standard deviation": f"{figure['sd']:,.3f} units a round",
            "Advantage": self._advantage(),
            "Rounds per hour": "" if is_one_pace else pace,
            per_hour: self._win("win_per_hour", "win_per_hour_high", unit, ",.2f"),
            "SD of an hour": money(figure["sd_per_hour"], unit, ",.1f" if unit == 1 else ",.0f"),
            **self._long_run(),
        }
        return {label: text for label, text in lines.items() if text}

    def _bets(self) -> str:
        bets = Ramp.of(self._settings["ramp"]).bets
        return " ".join(money(bet * self._unit, self._unit, ",.8g") for bet in bets)

    def _advantage(self) -> str:
        advantage = self._figure["advantage"]
        reach = self._figure["advantage_high"] - advantage
        return percent(advantage) + (f" ± {reach:.3%}" if reach >= 0 else "") + " per unit bet"

    def _win(self, name: str, high: str, unit: float, style: str) -> str:
        win, reach = self._figure[name], self._figure[high] - self._figure[name]
        if math.isnan(reach):
            return f"{money(win, unit, f'+z{style}')} (too few shoes for an interval)"
        mean = money(win, unit, f"+z{style}").removesuffix(" units")
        return f"{mean} ± {money(reach, unit, style)}"

    def _long_run(self) -> dict[str, str]:
        figure, unit = self._figure, self._unit
        bankroll, ruin = self._settings.get("bankroll"), self._settings.get("ruin")
        lines = {
            "N0, in rounds": f"{figure['n0']:,.0f}{self._ends('n0', ',.0f')}",
            "SCORE": f"{figure['score']:,.2f}{self._ends('score', ',.2f')}",
            "Kelly bankroll": money(unit * figure["kelly_bankroll"], unit)
            + self._ends("kelly_bankroll", ",.0f", scale=unit),
        }
        if ruin:
            needed = money(figure["bankroll_needed"], unit) + self._ends("bankroll_needed", ",.0f")
            lines[f"Bankroll for {short_percent(ruin)} ruin"] = needed
        wins = math.isfinite(figure["n0"])
        lines = lines if wins else dict.fromkeys(lines, _LOSING)
        if bankroll:
            lines["Bankroll"] = money(bankroll, unit, ",.16g")
            risk = f"{100 * figure['risk_of_ruin']:.3g}%"
            lines["Risk of ruin"] = risk + self._ends("risk_of_ruin", ".3g", scale=100)
        elif not ruin:
            lines["Risk of ruin"] = "give --bankroll" if wins else "100%"
        return lines

    def _ends(self, name: str, style: str, scale: float = 1) -> str:
        """The interval in brackets, if there is one."""
        low, high = (scale * self._figure[f"{name}_{end}"] for end in ("low", "high"))
        if not low < high:
            return ""
        return f" ({low:{style}} " + ("or more)" if math.isinf(high) else f"to {high:{style}})")
