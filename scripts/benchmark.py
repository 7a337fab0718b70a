"""The speed of the hot paths: `python -m bjlab.scripts.benchmark`.

Every measure is taken in turn, several times over, so that a busy spell slows them all alike.
The best time of each is kept, and speeds are also given as ratios within the run.
"""

import itertools
import os
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..sim import play_shoes
from ..sim.one_seat import draw_cards
from ..sim.rounds import checked_rounds
from ..sim.runtime.estimates import CONFIDENCE, z_score
from ..solver import check, exact_ev, solve, sweep
from ..solver.solving.by_trials import PRECISION
from ..solver.strategy import BASIC, chart_of
from ..tables import Chart, InputError, Rules
from ..tables.errors import note_unused, whole_number
from ..tables.game.cards import DECK, ace_first
from ..tables.game.shorthand import NAMED_GAMES
from ..tables.lazy import xr
from .app import main
from .options import Count, Number
from .terminal.screen import columns, progress_bar, show

Work = Callable[[], float]  # It returns how many units it did.

_ROUNDS = 10**7
_CALLS = itertools.count()
_REACH = 1e-4  # Of the interval by which simulations are compared
_DRAWS = "Cards drawn"
_GAMES = {"decks": [1, 2, 4, 6], "soft17": ["stand", "hit"], "das": [True, False]}
_GAMES["surrender"] = ["none", "late", "early"]
_COMMANDS = (
    "hand 10,6 10",
    "edge",
    "bust",
    "solve --method exact --no-check",
    "show table.nc",
    "solve --seed 1",
    "audit log.csv",
    "sweep " + " ".join(f"--vary {name}={','.join(map(str, of))}" for name, of in _GAMES.items()),
)
_FIRST_RUN = "solve, with no compiled kernels"


class Measure(NamedTuple):
    work: Work
    against: str = ""  # The measure that its rate is divided by


def shoes(rules: Rules, rounds: int, *, adjust: bool, jobs: int = 1) -> float:
    return _simulated(rules, rounds, adjust, jobs).rounds.item()


def intervals(rules: Rules, rounds: int, *, adjust: bool) -> float:
    """How many intervals of the usual reach the run is worth."""
    stderr = _simulated(rules, rounds, adjust, 1)["adjusted_stderr" if adjust else "stderr"]
    return (_REACH / (z_score(1 - CONFIDENCE) * stderr.item())) ** 2


def _simulated(rules: Rules, rounds: int, adjust: bool, jobs: int) -> xr.Dataset:
    return play_shoes(rules, _basic(rules), rounds=rounds, adjust=adjust, seed=1, jobs=jobs)


@cache
def _basic(rules: Rules) -> Chart:
    return chart_of(BASIC, rules)


def trials(precision: float, jobs: int) -> float:
    table = solve(precision=precision, tolerance=precision / 5, seed=1, jobs=jobs)
    return table.trials.sum().item()


def new_shoe(decks: int) -> Rules:
    """A shoe less a card or two, and another at each call, so that no result can be reused."""
    counts, call = decks * np.array(ace_first(DECK)), next(_CALLS)
    np.subtract.at(counts, [call % 10, call // 10 % 10], 1)
    return Rules(shoe=tuple(counts))


def composition(decks: int) -> float:
    exact_ev(new_shoe(decks), "composition")
    return 1


def chart(decks: int) -> float:
    return named_chart(new_shoe(decks))


def named_chart(rules: Rules) -> float:
    solve(rules, method="exact")
    return 1


def checks(rounds: int, jobs: int) -> float:
    return check(_exact_table(), rounds=rounds, seed=1, jobs=jobs).attrs["rounds"]


@cache
def _exact_table() -> xr.Dataset:
    return solve(method="exact")


def exact_games(jobs: int) -> float:
    return sweep(vary=_GAMES, jobs=jobs).round_ev.size


def whole_command(program: str, line: str, folder: str, *, compiled: bool = True) -> float:
    """In a process of its own, as a user runs it."""
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | ({} if compiled else {"NUMBA_CACHE_DIR": empty})
        words = [program, *line.split()]
        done = subprocess.run(words, cwd=folder, env=environment, capture_output=True)
    if done.returncode:
        said = done.stderr.decode(errors="replace")
        raise InputError(f"`{program} {line}` exited with {done.returncode}\n{said}".strip())
    return 1


def command_measures(against: str | None, folder: str) -> dict[str, Measure]:
    """Each of ours is set against the same command of another `bjlab`, if one is given."""
    ours = str(Path(sysconfig.get_path("scripts"), "bjlab"))
    whole_command(ours, "deal --rounds 10000 --seed 1 -o log.csv", folder)
    whole_command(against or ours, "solve --method exact --no-check -o table.nc", folder)
    lines = {line.split(" --vary")[0]: (line, True) for line in _COMMANDS}
    found = {}
    for name, (line, compiled) in (lines | {_FIRST_RUN: ("solve --seed 1", False)}).items():
        run = partial(whole_command, line=line, folder=folder, compiled=compiled)
        other = f"{name}, the other" if against else ""
        if against:
            found[other] = Measure(partial(run, against))
        found[name] = Measure(partial(run, ours), other)
    return found


def best_rates(works: Mapping[str, Work], repeats: int) -> dict[str, float]:
    """Units a second. A first turn, in which kernels are compiled, is not counted."""
    rates: dict[str, list[float]] = {name: [] for name in works}
    with progress_bar("Measuring") as progress:
        for turn in range(1 + repeats):
            for name, work in works.items():
                start = time.perf_counter()
                rates[name].append(work() / (time.perf_counter() - start))
            progress((1 + turn) / (1 + repeats))
    return {name: max(found[1:]) for name, found in rates.items()}


def measures(rounds: int, precision: float) -> dict[str, Measure]:
    game, plain, adjusted, tried = Rules(), "Rounds, plain", "Rounds, adjusted", "Actions tried"
    found = {
        _DRAWS: Measure(partial(draw_cards, game, 5 * rounds)),
        plain: Measure(partial(shoes, game, rounds, adjust=False), _DRAWS),
        adjusted: Measure(partial(shoes, game, rounds, adjust=True), plain),
        f"{adjusted}, two jobs": Measure(
            partial(shoes, game, rounds, adjust=True, jobs=2), adjusted
        ),
    }
    in_parallel = {
        tried: partial(trials, precision),
        "Rounds checked": partial(checks, max(10**4, round(2.5 * rounds))),
        "Games swept exactly": exact_games,
    }
    for name, work in in_parallel.items():
        found[name] = Measure(partial(work, jobs=1), _DRAWS if name == tried else "")
        found[f"{name}, two jobs"] = Measure(partial(work, jobs=2), name)
    for decks in (2, 6):
        name, work = (
            f"EVs to ±{_REACH:.2%}, {decks}D",
            partial(intervals, Rules(decks=decks), rounds),
        )
        found[f"{name}, plain"] = Measure(partial(work, adjust=False))
        found[f"{name}, adjusted"] = Measure(partial(work, adjust=True), f"{name}, plain")
        found[f"Exact composition play, {decks}D"] = Measure(partial(composition, decks))
        found[f"Exact charts, {decks}D"] = Measure(partial(chart, decks))
    for name in NAMED_GAMES:
        game = Rules.parse(name)
        found[f"Exact charts, {name}"] = Measure(partial(named_chart, game), "Exact charts, 2D")
        found[f"Rounds, {name}"] = Measure(partial(shoes, game, rounds, adjust=True), adjusted)
    return found


def command(
    *,
    repeats: Count = 3,
    rounds: Count = _ROUNDS,
    precision: Number = PRECISION,
    commands: bool = False,
    against: Path | None = None,
) -> None:
    """Time the hot paths, on one core unless a row says otherwise.

    Args:
        commands: Time whole commands instead, on every core.
        against: Another installation's `bjlab`, whose commands are timed in turn with ours.
    """
    repeats = whole_number("repeats", repeats, 1, 1000)
    if against and not against.is_file():
        raise InputError(f"there is no program {against}")
    with tempfile.TemporaryDirectory() as folder:
        if commands or against:
            given = {"rounds": rounds != _ROUNDS, "precision": precision != PRECISION}
            note_unused("whole commands run with their defaults", **given)
            listed = command_measures(against and str(against.absolute()), folder)
        else:
            listed = measures(checked_rounds(rounds), precision)
        rates = best_rates({name: measure.work for name, measure in listed.items()}, repeats)
    _show(listed, rates)


def _show(listed: Mapping[str, Measure], rates: Mapping[str, float]) -> None:
    rows = []
    for name, (_, against) in listed.items():
        ratio = f"{rates[name] / rates[against]:.3g}" if against else ""
        digits = 0 if rates[name] >= 100 else 2
        rows.append([name, f"{rates[name]:,.{digits}f}", ratio, against])
    show(columns(["Measure", "A second", "Ratio", "To"], rows))


if __name__ == "__main__":
    main(command)
