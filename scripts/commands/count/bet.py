"""`bjlab count bet`."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ....sim.runtime.estimates import CONFIDENCE
from ....solver import best_ramp, price_ramp
from ....solver.counting.betting import NoRampError, paces_for
from ....tables import InputError, rules_of
from ....tables.counting.betting import FLAT
from ....tables.counting.kinds import BETS, COUNTS, system_in
from ....tables.files import blaming
from ....tables.lazy import Dataset
from ....tables.store import load_as
from ... import outputs
from ...options import Json, Number, Outputs, parse_number, parse_numbers
from ...terminal.screen import note, print_json
from .priced import Unpriced, money, priced_fields, show_priced
from .system_options import NO_TAGS, RampText, Several, Spread, TagOptions, parse_spread

_UNSURE = (
    "the run is too short to tell whether this ramp wins, so N0, SCORE and the risk of ruin "
    "mean little. Simulate more --rounds."
)


def command(
    file: Path,
    /,
    *more: Path,
    ramp: RampText | None = None,
    spread: Spread | None = None,
    bankroll: Number | None = None,
    ruin: Number | None = None,
    unit: Number = 1,
    chip: Number | None = None,
    rounds_per_hour: Several | None = None,
    confidence: Number = CONFIDENCE,
    output: Outputs = (),
    json: Json = False,
    counting: TagOptions = NO_TAGS,
) -> None:
    """Price a bet ramp from a stored run, or find the best one.

    The best ramp grows --bankroll fastest. With --ruin too, it wins the most within that risk.
    Without a bankroll, it has the highest SCORE.

    Args:
        file: A run that `bjlab count simulate` stored.
        more: More runs, to set side by side.
        ramp: The units bet from each count up, as in 0:1,2:4,4:12. Zero sits out. [default: flat]
        spread: Find the best ramp, as in 1-12 units, or 0-12 to allow sitting out.
        bankroll: In dollars, or with no --unit in units.
        ruin: A risk of ruin, as in 2%. Give the bankroll that meets it, or else the ramp.
        unit: Dollars in one unit.
        chip: Make every bet a multiple of so many dollars. [default: the unit, for --spread]
        rounds_per_hour: Those sat out or watched included. One for all runs, or one for each.
            [default: 100, or fewer with more seats]
        confidence: Of the intervals.
        output: .png, .svg or .pdf for advantage and frequency by count, or .csv or .nc.
    """
    if ramp is not None and spread is not None:
        raise InputError(
            "--ramp prices your own bets and --spread finds the best: give one of them"
        )
    if more and output:
        raise InputError("-o writes the figures of one run: give one, or use --json")
    files, ends = [file, *more], None if spread is None else parse_spread(spread)
    paces = _parse_paces(rounds_per_hour, len(files))
    outputs.prepare(BETS.name, output, inputs=files)
    stakes: dict[str, Any] = {"bankroll": bankroll, "ruin": ruin, "unit": unit, "chip": chip}
    priced, notes = [], []
    for path, pace in zip(files, paces, strict=True):
        run = load_as(COUNTS, path)
        recorded = system_in(run)
        recorded.confirm(counting.applied_to(recorded), path)
        with blaming(path):
            try:
                steps = best_ramp(run, ends, **stakes) if ends else FLAT if ramp is None else ramp
                own = price_ramp(run, steps, rounds_per_hour=pace, confidence=confidence, **stakes)
            except NoRampError as error:
                if not more:
                    raise
                priced.append(Unpriced(run, str(error)))
                continue
        priced.append(own)
        if caveat := _caveat(run, own, ends, chip):
            notes.append(f"Note: for {path}, {caveat}" if more else f"Note: {caveat}")
    with outputs.writing(priced[0], output):
        if json:
            _print_json(files, priced)
        else:
            show_priced(files, priced, confidence)
        for text in notes:
            note(text)


def _parse_paces(text: str | None, runs: int) -> Sequence[float | None]:
    """The pace of each run. For a single run, `1,000` is one number."""
    if text is None:
        return [None] * runs
    return paces_for(parse_numbers(text) if runs > 1 else [parse_number(text)], runs, "run")


def _print_json(files: list[Path], priced: list[Dataset | Unpriced]) -> None:
    """Of several runs, the first gives the `rules` that every command's object has."""
    games = [rules_of(own.run if isinstance(own, Unpriced) else own) for own in priced]
    if len(priced) == 1:
        return print_json(games[0], **priced_fields(priced[0]))
    named = [
        {"file": str(path), "rules": rules.to_dict(), **priced_fields(own)}
        for path, rules, own in zip(files, games, priced, strict=True)
    ]
    return print_json(games[0], runs=named)


def _caveat(run: Dataset, priced: Dataset, ends: tuple[int, int] | None, chip: float | None) -> str:
    if not (priced["ci_low"] > 0 or priced["ci_high"] < 0):  # Also if there is no interval
        return _UNSURE
    if ends is None:
        return ""
    unit, bankroll = priced.attrs["unit"], priced.attrs.get("bankroll")
    best = price_ramp(run, best_ramp(run, ends, unit=unit, chip=chip))
    if math.isnan(best["n0"].item()):
        return "no ramp within this spread wins. Widen it, or sit out with a least bet of 0."
    # Below half of a ramp's Kelly bankroll, the logarithm of a bankroll falls.
    if bankroll and not 2 * bankroll > unit * priced["kelly_bankroll"].item():
        suited = money(unit * best["kelly_bankroll"].item(), unit)
        return (
            "this bankroll is too small for the spread, and no ramp can be expected to grow it. "
            f"The ramp {best.attrs['ramp']} suits {suited}."
        )
    return ""
