"""The benchmark: `python -m bjlab.scripts.benchmark`.

Every measure is taken in turn, several times over, so that a busy spell slows them all alike.
The best time of each is kept, and speeds are also given as ratios within the run.
"""

import itertools
import math
import os
import re
import shlex
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..sim import play_shoes
from ..sim.one_seat import draw_cards
from ..sim.rounds import checked_rounds
from ..solver import check, exact_ev, solve, sweep
from ..solver.solving.by_trials import PRECISION
from ..solver.strategy import BASIC, chart_of
from ..tables import Chart, InputError, Rules
from ..tables.errors import note_unused, whole_number
from ..tables.game.cards import DECK, ace_first
from ..tables.game.shorthand import NAMED_GAMES
from ..tables.lazy import xr
from ..tables.results.intervals import CONFIDENCE, z_score
from ..tables.write.report.document import Report
from ..tables.write.report.parts import Grid, number
from .app import main
from .options import Count, Number
from .terminal import progress_bar

Work = Callable[[], float]  # It returns how many units it did.

_ROUNDS = 10**7
_HALF_WIDTH = 1e-4  # Of the interval by which simulations are compared
_SHOE_SERIALS = itertools.count()
_SWEPT = {
    "decks": [1, 2, 4, 6],
    "soft17": ["stand", "hit"],
    "das": [True, False],
    "surrender": ["none", "late", "early"],
}

# The files that the timed commands read. Each installation makes its own.
_SET_UP = (
    "deal --rounds 100000 --seed 1 -o log.csv",
    "solve --method exact --no-check -o table.nc",
    "solve --rules spanish-21 --hole-card shown --method exact --no-check -o large.nc",
    "show large.nc --values -o values.csv",
)
_COMMANDS = (
    "hand 10,6 10",
    "edge",
    "bust",
    "cell 16 10 --seed 1",
    "show table.nc",
    "show large.nc -o page.html",
    "check values.csv --rules spanish-21 --hole-card shown",
    "grade values.csv --rules spanish-21 --hole-card shown",
    "solve --seed 1 -o solved.nc",
    "solve --method exact --no-check -o card.pdf",
    "solve --rules spanish-21 --seed 1 -o solved.nc",
    "sweep --vary decks=1,2,4,6 --vary soft17=stand,hit --vary surrender=none,late,early",
    "sweep --rules free-bet --vary decks=1,2,4,6,8 --vary soft17=stand,hit --vary das=yes,no",
    "simulate --seed 1",
    "simulate --no-adjust --seed 1",
    "simulate --others 6 --rounds 1e7 --seed 1",
    "trip --seed 1",
    "deal --rounds 100000 --seed 1 -o dealt.csv",
    "audit log.csv",
    "par --seed 1 -o par.pdf",
    "count simulate --seed 1 -o counts.nc",
    "count indices --seed 1",
    "count compare 2D '6D LS' --seed 1",
    "evolve --seed 1 -o evolved.csv",
)


class Measure(NamedTuple):
    """Some work to time, and the name of the measure that its rate is divided by, if any."""

    work: Work
    baseline: str = ""


def command(
    *,
    repeats: Count = 3,
    rounds: Count = _ROUNDS,
    precision: Number = PRECISION,
    commands: bool = False,
    against: Path | None = None,
    only: str = "",
) -> None:
    """Time the hot paths, on one core unless a row says otherwise.

    Args:
        repeats: How many times to take each measure.
        rounds: How many to deal for a measure of shoes.
        precision: Of the solve whose trials are timed.
        commands: Time whole commands instead, on every core: with no kernels, and then warm.
        against: Another installation's `bjlab`, whose commands are timed in turn with ours.
        only: Time only the commands that start with this.
    """
    repeats = whole_number("repeats", repeats, 1, 1000)
    if against and not against.is_file():
        raise InputError(f"there is no program {against}")
    if commands or against:
        note_unused(
            "whole commands run with their defaults",
            rounds=rounds != _ROUNDS,
            precision=precision != PRECISION,
        )
        grid = _time_commands(only, against, repeats)
    else:
        note_unused("it is for --commands", only=only)
        grid = _time_hot_paths(checked_rounds(rounds), precision, repeats)
    Report("Benchmark", [grid]).show()


def _time_hot_paths(rounds: int, precision: float, repeats: int) -> Grid:
    measures = dict(_list_measures(rounds, precision))
    rates = _measure_best_rates(measures, repeats)
    rows = []
    for name, measure in measures.items():
        ratio = f"{rates[name] / rates[measure.baseline]:.3g}" if measure.baseline else ""
        digits = 0 if rates[name] >= 100 else 2
        rows.append([name, f"{rates[name]:,.{digits}f}", ratio, measure.baseline])
    return Grid(["Measure", "A second", "Ratio", "To"], rows)


def _measure_best_rates(measures: Mapping[str, Measure], repeats: int) -> dict[str, float]:
    """Find each measure's units a second. A first turn, which compiles kernels, is not counted."""
    rates: dict[str, list[float]] = {name: [] for name in measures}
    with progress_bar("Measuring") as progress:
        for turn in range(1 + repeats):
            for name, measure in measures.items():
                start = time.perf_counter()
                rates[name].append(measure.work() / (time.perf_counter() - start))
            progress((1 + turn) / (1 + repeats))
    return {name: max(by_turn[1:]) for name, by_turn in rates.items()}


def _list_measures(rounds: int, precision: float) -> Iterator[tuple[str, Measure]]:
    deal = partial(_deal_rounds, Rules(), rounds)
    yield "Cards drawn", Measure(partial(draw_cards, Rules(), 5 * rounds))
    yield "Rounds, plain", Measure(partial(deal, adjust=False), "Cards drawn")
    yield "Rounds, adjusted", Measure(deal, "Rounds, plain")
    yield "Rounds, adjusted, two jobs", Measure(partial(deal, jobs=2), "Rounds, adjusted")

    parallel_work = {
        "Actions tried": partial(_try_actions, precision),
        "Rounds checked": partial(_check_rounds, max(10**4, round(2.5 * rounds))),
        "Games swept exactly": _sweep_games,
    }
    for name, work in parallel_work.items():
        yield name, Measure(partial(work, jobs=1))
        yield f"{name}, two jobs", Measure(partial(work, jobs=2), name)

    for decks in (2, 6):
        name = f"EVs to ±{_HALF_WIDTH:.2%}, {decks}D"
        estimate = partial(_estimate_evs, Rules(decks=decks), rounds)
        yield f"{name}, plain", Measure(partial(estimate, adjust=False))
        yield f"{name}, adjusted", Measure(partial(estimate, adjust=True), f"{name}, plain")
        yield f"Exact composition play, {decks}D", Measure(partial(_solve_composition, decks))
        yield f"Exact charts, {decks}D", Measure(lambda decks=decks: _solve_chart(_new_shoe(decks)))

    for name in NAMED_GAMES:
        game = Rules.parse(name)
        yield f"Exact charts, {name}", Measure(partial(_solve_chart, game), "Exact charts, 2D")
        yield f"Rounds, {name}", Measure(partial(_deal_rounds, game, rounds), "Rounds, adjusted")


def _deal_rounds(rules: Rules, rounds: int, *, adjust: bool = True, jobs: int = 1) -> float:
    run = play_shoes(rules, _basic_chart(rules), rounds=rounds, adjust=adjust, seed=1, jobs=jobs)
    return run.rounds.item()


def _estimate_evs(rules: Rules, rounds: int, *, adjust: bool) -> float:
    """Deal some rounds, and return how many intervals of `_HALF_WIDTH` they are worth."""
    run = play_shoes(rules, _basic_chart(rules), rounds=rounds, adjust=adjust, seed=1, jobs=1)
    stderr = run["adjusted_stderr" if adjust else "stderr"].item()
    return (_HALF_WIDTH / (z_score(1 - CONFIDENCE) * stderr)) ** 2


def _try_actions(precision: float, jobs: int) -> float:
    table = solve(precision=precision, tolerance=precision / 5, seed=1, jobs=jobs)
    return table.trials.sum().item()


def _check_rounds(rounds: int, jobs: int) -> float:
    return check(_exact_table(), rounds=rounds, seed=1, jobs=jobs).attrs["rounds"]


def _sweep_games(jobs: int) -> float:
    return sweep(vary=_SWEPT, jobs=jobs).round_ev.size


def _solve_composition(decks: int) -> float:
    exact_ev(_new_shoe(decks), "composition")
    return 1


def _solve_chart(rules: Rules) -> float:
    solve(rules, method="exact")
    return 1


def _new_shoe(decks: int) -> Rules:
    """Make a shoe that lacks two cards, other ones at each call, so that no result is reused."""
    counts = decks * np.array(ace_first(DECK))
    serial = next(_SHOE_SERIALS)
    counts[serial % 10] -= 1
    counts[serial // 10 % 10] -= 1
    return Rules(shoe=tuple(counts))


@cache
def _basic_chart(rules: Rules) -> Chart:
    return chart_of(BASIC, rules)


@cache
def _exact_table() -> xr.Dataset:
    return solve(method="exact")


class _Installation:
    """A `bjlab` program, run as a user runs it, with a folder of its own."""

    def __init__(self, program: Path, folder: Path) -> None:
        self.program = program.absolute()
        self.folder = folder
        folder.mkdir()
        for line in _SET_UP:
            self._run(line, os.environ)

    def has(self, line: str) -> bool:
        """Tell whether it knows a line's command. An earlier release may not."""
        name = line.split()[0]
        return bool(re.search(rf"^\W+ {name}  ", self._help, re.MULTILINE))  # As help lists it

    @cached_property
    def _help(self) -> str:
        return self._run("--help", os.environ)

    def time(self, line: str) -> tuple[float, float]:
        """Return the seconds that a command takes with no kernels, and then with them."""
        with tempfile.TemporaryDirectory() as kernels:
            environment = os.environ | {"NUMBA_CACHE_DIR": kernels}
            start = time.perf_counter()
            self._run(line, environment)
            middle = time.perf_counter()
            self._run(line, environment)
            return middle - start, time.perf_counter() - middle

    def _run(self, line: str, environment: Mapping[str, str]) -> str:
        words = [self.program, *shlex.split(line)]
        process = subprocess.run(
            words, cwd=self.folder, env=environment, capture_output=True, errors="replace"
        )
        if process.returncode:
            failure = f"`{self.program} {line}` exited with {process.returncode}"
            raise InputError(f"{failure}\n{process.stderr}".strip())
        return process.stdout


def _time_commands(only: str, against: Path | None, repeats: int) -> Grid:
    """Time each command, and give the other installation's time over ours."""
    lines = [line for line in _COMMANDS if line.startswith(only)]
    if not lines:
        raise InputError(f"no timed command starts with {only!r}")
    programs = [Path(sysconfig.get_path("scripts"), "bjlab"), *([against] if against else [])]
    seconds = np.full((len(lines), len(programs), 2), math.nan)  # [line, program, first or warm]
    with tempfile.TemporaryDirectory() as folder, progress_bar("Measuring") as progress:
        installations = [
            _Installation(program, Path(folder, str(place)))
            for place, program in enumerate(programs)
        ]
        for turn, row in itertools.product(range(repeats), range(len(lines))):
            for place, installation in enumerate(installations):
                if installation.has(lines[row]):
                    timed = installation.time(lines[row])
                    seconds[row, place] = np.fmin(seconds[row, place], timed)
            progress((turn + (1 + row) / len(lines)) / repeats)

    header = ["Command", "First run, s", "Warm, s"]
    figures = seconds[:, 0]
    if against:
        header += ["Ratio, first", "Ratio, warm"]
        ours, theirs = seconds.swapaxes(0, 1)
        figures = np.hstack([ours, theirs / ours])
    rows = [
        [line.replace(" --seed 1", ""), *(number(figure, ".2f") for figure in row)]
        for line, row in zip(lines, figures, strict=True)
    ]
    return Grid(header, rows)


if __name__ == "__main__":
    main(command)
