"""Settling a player's game from the sources that may describe it.

Each source is read into one `Settings`, and each setting comes from the first that has it:

1. what the caller asks for;
2. a priced ramp, which records them all;
3. stored indices, which record the rules, the system and the penetration;
4. the strategy, if it is a stored table, which records the rules;
5. the defaults.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol, TypeAlias, TypeVar, runtime_checkable

from ...sim.engine.dealing import PENETRATION
from ...tables import Rules, rules_of
from ...tables.counting.kinds import BETS, INDICES, WONGING, system_in
from ...tables.counting.systems import CountingSystem, in_shoe, system_of
from ...tables.errors import warn
from ...tables.exporting import NETCDF
from ...tables.files import PathLike
from ...tables.lazy import Dataset, xr
from ...tables.results.schema import Kind
from ...tables.store import load_as
from ..simulating import checked_seats
from ..strategy import BASIC, Strategy, rules_for

Stored: TypeAlias = Dataset | PathLike  # An earlier result, given as itself or as its file
Value = TypeVar("Value")


@runtime_checkable
class Amendment(Protocol[Value]):
    """A change to part of the rules or the system, as `--decks 2` is. The sources give the rest."""

    def applied_to(self, value: Value, /) -> Value: ...


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What one source says of the game. It is None wherever the source is silent."""

    rules: Rules | str | Amendment[Rules] | None = None
    system: CountingSystem | str | Amendment[CountingSystem] | None = None
    penetration: float | None = None
    spots: int | None = None
    others: int | None = None
    enter: int | None = None
    leave: int | None = None
    walk: int | None = None
    ramp: str | Mapping[int, float] | None = None
    unit: float | None = None
    bankroll: float | None = None
    rounds_per_hour: float | None = None


@dataclass(frozen=True, kw_only=True)
class Game:
    """All that the sources say together. Each setting is checked where it is used."""

    rules: Rules
    system: CountingSystem | None  # None if no source names one
    penetration: float
    spots: int
    others: int
    enter: int | None
    leave: int | None
    walk: int | None
    ramp: str | Mapping[int, float] | None
    unit: float
    bankroll: float | None
    rounds_per_hour: float
    strategy: Strategy
    indices: Stored | None  # A name, a sheet, or a result that is already loaded
    priced: xr.Dataset | None  # The priced ramp, whose indices are played if there are no others


@dataclass(frozen=True)
class _RecordedSystem:
    system: CountingSystem
    source: str  # As messages name it


_DEFAULTS = Settings(penetration=PENETRATION, spots=1, others=0, unit=1)


def usual_pace(spots: int, others: int) -> float:
    """Estimate the rounds in an hour with these seats taken, for when no pace is given.

    The dealer's pace fits 209 for one player and 52 for seven, as quoted from Kilby's *Casino
    Operations Management*.
    """
    dealers_pace = 420 / (checked_seats(spots, others) + 1)
    players_pace = 200 / (spots + 1)  # The customary 100, for one spot
    return min(players_pace, dealers_pace)


def stored_as(kind: Kind, result: Stored) -> Dataset:
    """Load a result if it is a file, and check that it is of this kind."""
    if isinstance(result, str | os.PathLike):
        return load_as(kind, result)
    return kind.checked(result)


def resolve_game(
    asked: Settings,
    strategy: Strategy = BASIC,
    indices: Stored | None = None,
    ramp: str | Mapping[int, float] | Stored | None = None,
) -> Game:
    """Read each source once, and merge them in the order that this file's head gives."""
    priced = _load_priced_ramp(ramp)
    stored_indices = _load_indices(indices)
    results = []
    systems = []
    if priced is None:
        asked = replace(asked, ramp=ramp)
    else:
        results.append(_read_priced_ramp(priced))
        systems.append(_RecordedSystem(system_in(priced), _name_of(ramp, "the ramp")))
    if stored_indices is not None:
        results.append(_read_indices(stored_indices))
        source = _name_of(indices, "the set of indices")
        systems.append(_RecordedSystem(system_in(stored_indices), source))

    settings = _merge([asked, *results, _DEFAULTS])
    rules = _resolve_rules(asked.rules, _merge(results).get("rules"), strategy)
    settings["rules"] = rules
    settings["system"] = _resolve_system(asked.system, systems, rules)
    if settings["rounds_per_hour"] is None:
        settings["rounds_per_hour"] = usual_pace(settings["spots"], settings["others"])
    indices = indices if stored_indices is None else stored_indices
    return Game(**settings, strategy=strategy, indices=indices, priced=priced)


def _load_indices(indices: Stored | None) -> xr.Dataset | None:
    """Load indices that record how they were found. It returns None for a sheet or a name."""
    is_sheet = isinstance(indices, str | os.PathLike) and Path(indices).suffix.lower() != NETCDF
    return None if indices is None or is_sheet else stored_as(INDICES, indices)


def _load_priced_ramp(ramp: Any) -> xr.Dataset | None:
    """Load a ramp that records how it was priced. It returns None for typed bets."""
    is_file = isinstance(ramp, str) and ramp.lower().endswith(NETCDF)
    is_dataset = hasattr(ramp, "data_vars")  # `isinstance` would import xarray.
    is_result = is_file or is_dataset or isinstance(ramp, os.PathLike)
    return stored_as(BETS, ramp) if is_result else None


def _name_of(result: object, description: str) -> str:
    return str(result) if isinstance(result, str | os.PathLike) else description


def _read_indices(indices: xr.Dataset) -> Settings:
    return Settings(rules=rules_of(indices), penetration=indices.attrs["penetration"])


def _read_priced_ramp(priced: xr.Dataset) -> Settings:
    """Read what a ramp records. One that was priced at the usual pace leaves it to the seats."""
    names = ("penetration", "spots", "others", *WONGING, "ramp", "unit", "bankroll")
    recorded: dict[str, Any] = {name: priced.attrs.get(name) for name in names}
    pace = priced.attrs.get("rounds_per_hour")
    if pace != usual_pace(priced.spots, priced.others):
        recorded["rounds_per_hour"] = pace
    return Settings(rules=rules_of(priced), **recorded)


def _merge(sources: Sequence[Settings]) -> dict[str, Any]:
    """Take each setting from the first source that has it."""
    merged = {}
    for source in sources:
        for name, value in vars(source).items():
            if merged.get(name) is None:
                merged[name] = value
    return merged


def _resolve_rules(
    asked: Rules | str | Amendment[Rules] | None, recorded: Rules | None, strategy: Strategy
) -> Rules:
    if isinstance(asked, Amendment):
        return asked.applied_to(rules_for(strategy, recorded))
    return rules_for(strategy, recorded if asked is None else asked)


def _resolve_system(
    asked: CountingSystem | str | Amendment[CountingSystem] | None,
    records: Sequence[_RecordedSystem],
    rules: Rules,
) -> CountingSystem | None:
    """Merge the systems field by field. Their tags must agree, and a name gives only tags."""
    if isinstance(asked, Amendment):
        asked = asked.applied_to(records[0].system if records else CountingSystem())
    if not records:
        return None if asked is None else system_of(asked)
    first = records[0]
    if asked is not None:
        first.system.confirm(system_of(asked), first.source)
    system = asked if isinstance(asked, CountingSystem) else first.system
    for record in records:
        record.system.confirm(system, record.source)
        chosen = {name: value for name, value in vars(system).items() if value is not None}
        system = replace(record.system, **chosen)
        warn_of_other_count(system, record.system, record.source, rules)
    return system


def warn_of_other_count(
    system: CountingSystem, made_with: CountingSystem, source: str, rules: Rules
) -> None:
    """Warn if a source's counts start elsewhere, or are true counts where the player's are not."""
    ours = in_shoe(system, rules)
    theirs = in_shoe(made_with, rules)
    if (ours.start, ours.true_count) != (theirs.start, theirs.true_count):
        warn(f"Counts mean something else here: {source} is for {made_with.describe(rules)}.")
