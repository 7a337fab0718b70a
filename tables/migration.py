"""Bringing a dataset of an earlier format up to date. No other file knows of those formats.

A step only adds what an old file left unsaid. Stored figures never change.
"""

from __future__ import annotations

from dataclasses import replace

from .counting.kinds import system_settings
from .counting.systems import BY_SHOE, SETTINGS, CountingSystem, in_shoe
from .lazy import xr
from .results.schema import (
    ELSE_ON_TWO_CARDS,
    FORMAT_VERSION,
    LUCK_KEPT,
    kind_of,
    rules_of,
    storable,
)


def migrate(dataset: xr.Dataset) -> xr.Dataset:
    """Return the dataset in the current format. It is not yet validated, so may lack anything."""
    version = dataset.attrs.get("format_version", FORMAT_VERSION)
    if version == FORMAT_VERSION:
        return dataset
    kind = kind_of(dataset)
    if version == 1 and kind in ("table", "sweep"):
        dataset = dataset.assign_attrs({LUCK_KEPT: 1})
    if kind in ("table", "sweep"):
        dataset = dataset.assign_attrs({ELSE_ON_TWO_CARDS: 1})
    if kind in ("shoes", "counts", "bets") and "spots" not in dataset.attrs:
        dataset = dataset.assign_attrs(spots=1, others=0)
    if kind in ("removal", "indices", "counts", "bets"):
        dataset = _record_start(dataset)
    return dataset.assign_attrs(format_version=FORMAT_VERSION)


def _record_start(result: xr.Dataset) -> xr.Dataset:
    """Record how the count starts. Before 1.2.0 that went by a deck of 52, whatever the shoe."""
    has_system = all(name in result.attrs for name in SETTINGS)
    has_start = any(name in result.attrs for name in BY_SHOE)
    if has_start or not has_system:
        return result
    rules = rules_of(result)
    system = CountingSystem.recorded_in(result.attrs)
    start = system.initial_count(sum(rules.counts))
    as_played = replace(system, start=start, true_count=not system.imbalance)
    follows_shoe = as_played == in_shoe(system, rules)
    settings = system_settings(system if follows_shoe else as_played, rules)
    added = {name: storable(name, value) for name, value in settings.items() if value is not None}
    return result.assign_attrs(added)
