"""Seating a counter at a game: the play by count, the seats, and when the counter sits in."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...sim.counting.counter import scale_of
from ...sim.counting.wonging import Visits
from ...sim.engine.seats import Seating
from ...tables import Chart, InputError, Rules
from ...tables.counting.betting import Wonging
from ...tables.counting.indices import (
    Counted,
    CountedChart,
    CountedPolicy,
    Index,
    insurable_upcards,
    published_indices,
    sets_named,
    warnings_about,
)
from ...tables.counting.kinds import counter_settings, indices_in
from ...tables.counting.reading import read_indices
from ...tables.counting.systems import CountingSystem, note_unused_reckoning, system_of
from ...tables.errors import note_unused, warn
from ...tables.game.sights import refuse_seen_hole_card
from ...tables.lazy import xr
from ...tables.results.rows import rows_along
from ...tables.strategy.cells import hands_of
from ...tables.write.labels import rules_in_brief
from ..simulating import seating_of
from ..strategy import BASIC, Strategy, chart_of, policy_of
from .sources import Game, warn_of_other_count
from .trend import Trend


@dataclass(frozen=True)
class SeatedCounter:
    """A counter who is ready to be dealt in."""

    game: Game
    play: Counted
    seating: Seating
    visits: Visits | None  # None for a player who plays every round

    @property
    def settings(self) -> dict[str, Any]:
        """The attributes by which a result records this counter."""
        wonging = None if self.visits is None else self.visits.wonging
        plays_basic = is_basic(self.game.strategy)
        return counter_settings(self.play, self.game.rules, wonging, is_basic=plays_basic)


def seat_counter(game: Game) -> SeatedCounter:
    """Work out how the counter of this game plays, and who else is dealt in."""
    rules = game.rules
    refuse_seen_hole_card(rules, "counting")
    system = system_of(game.system)
    note_unused_reckoning(system, rules)
    play = _play_by_count(game, system)
    _note_idle_indices(play, rules)
    seating = seating_of(rules, game.spots, game.others)
    wonging = Wonging.of(game.enter, game.leave, game.walk, scale_of(rules, system).fresh)
    if wonging is None:
        return SeatedCounter(game, play, seating, visits=None)
    # A player who sits alone watches one other seat.
    watched = Seating(0, max(seating.others, 1), policy_of(BASIC, rules))
    return SeatedCounter(game, play, seating, Visits(wonging, watched))


def with_indices(counter: SeatedCounter, indices: xr.Dataset) -> SeatedCounter:
    """Return the counter, now playing by indices that were found for this game."""
    game = replace(counter.game, indices=indices)
    return replace(counter, game=game, play=_play_by_count(game, counter.play.system))


def is_basic(strategy: Strategy) -> bool:
    return isinstance(strategy, str) and strategy == BASIC


def _play_by_count(game: Game, system: CountingSystem) -> Counted:
    """Combine the strategy with the indices that were given, or else with a priced ramp's."""
    rules = game.rules
    indices = game.indices
    priced = game.priced
    if callable(game.strategy):
        if indices is not None or (priced is not None and indices_in(priced)):
            raise InputError(
                "indices change the cells of a chart, and a function has none: "
                "give a chart, or leave the indices out"
            )
        return CountedPolicy(system, policy_of(game.strategy, rules))
    chart = chart_of(game.strategy, rules)
    if indices is None and priced is not None:
        return _from_priced_ramp(chart, system, priced)
    if indices is None:
        return CountedChart(system, chart)
    if not isinstance(indices, str | os.PathLike):
        return _from_stored_indices(chart, system, indices)
    if names := sets_named(indices):
        return _from_published_sets(chart, system, names, rules)
    return _from_sheet(chart, system, indices, rules)


def _note_idle_indices(counted: Counted, rules: Rules) -> None:
    """Warn of indices for choices that this game never offers."""
    is_idle = counted.insurance is not None and not insurable_upcards(rules)
    note_unused("this game offers none", the_index_for_insurance=is_idle)
    rows = hands_of(rules)
    if absent := [index.hand for index in counted.indices if index.hand not in rows]:
        warn(
            f"each index for a row such as {absent[0]} has no effect, "
            "as this game's chart has no such row."
        )


def _from_stored_indices(chart: Chart, system: CountingSystem, indices: xr.Dataset) -> CountedChart:
    rows = rows_along(indices, "entry")[list(Index._fields)].values.tolist()
    insurance = indices["insurance"].item()
    taken_from = math.ceil(insurance) if math.isfinite(insurance) else None
    return CountedChart(system, chart, tuple(map(Index._make, rows)), taken_from)


def _from_priced_ramp(chart: Chart, system: CountingSystem, priced: xr.Dataset) -> CountedChart:
    indices = indices_in(priced)
    count_played = priced.attrs.get("indices")
    if count_played != len(indices):
        warn("The ramp does not record its run's indices, so none are played: give them.")
    return CountedChart(system, chart, indices, priced.attrs.get("insurance"))


def _from_published_sets(
    chart: Chart, system: CountingSystem, names: set[str], rules: Rules
) -> CountedChart:
    if system.tags != CountingSystem().tags:
        raise InputError(
            f"published indices are for Hi-Lo, not {system.name}: "
            "leave the system out, or find its own with `bjlab count indices`"
        )
    warn_of_other_count(system, CountingSystem(), "the set of indices", rules)
    for warning in warnings_about(names, rules):
        warn(warning)
    return CountedChart(system, chart, *published_indices(names))


def _from_sheet(chart: Chart, system: CountingSystem, sheet: Any, rules: Rules) -> CountedChart:
    if not Path(sheet).suffix and not os.path.lexists(sheet):
        raise InputError(
            f"there is no set of indices or file {str(sheet)!r}: "
            "give illustrious-18, fab-4, both joined by +, or a file"
        )
    trend = Trend(rules, system)
    counted = CountedChart(system, chart, *read_indices(sheet, chart, trend))
    warn(
        f"{sheet} records no system or rules; it is played as {system.describe(rules)}, "
        f"with {rules_in_brief(rules)}"
    )
    return counted
