"""`bjlab count compare`."""

import glob
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from ....sim.rounds import checked_rounds
from ....sim.runtime.estimates import CONFIDENCE
from ....solver import compare_games
from ....solver.counting.comparing import BANKROLL, ROUNDS, RUIN
from ....tables import InputError, Rules
from ....tables.counting.kinds import BETS, COMPARISON, COUNTS, INDICES
from ....tables.exporting import NETCDF
from ....tables.files import DefaultPath, writing_to
from ....tables.game.shorthand import NAMED_GAMES
from ....tables.lazy import Dataset
from ....tables.results.rows import records
from ... import outputs
from ...options import (
    LONG_RUN,
    Count,
    Json,
    LongRunOptions,
    Number,
    Others,
    Outputs,
    parse_number,
    parse_numbers,
)
from ...sheet_options import AS_FOUND, SheetOptions
from ...terminal.screen import note
from .ranked import Results, print_ranked, show_ranked
from .system_options import (
    NO_SYSTEM,
    NO_WONGING,
    Several,
    Spread,
    SystemOptions,
    WongingOptions,
    parse_spread,
)

_IN_A_FOLDER = ("compare.nc", "compare.png")
_ENDINGS = {INDICES.name: "indices", COUNTS.name: "run", BETS.name: "bet"}
_PLAY_COST = 2  # A round that is played takes as long as so many of `simulate`,
_SURVEY_COST = 40  # and one that finds indices as long as so many.


def command(
    game: str,
    /,
    *more: str,
    indices: Annotated[str | None, Parameter(metavar="NAME|FILE")] = None,
    top: Count | None = None,
    penetration: Several | None = None,
    spread: Spread = "1-12",
    bankroll: Number = BANKROLL,
    ruin: Number = RUIN,
    table: Annotated[str | None, Parameter(metavar="LOW-HIGH")] = None,
    chip: Number | None = None,
    spots: Several = "1",
    others: Others = 0,
    rounds_per_hour: Several | None = None,
    rounds: Count = ROUNDS,
    confidence: Number = CONFIDENCE,
    output: Outputs = (),
    json: Json = False,
    reading: SheetOptions = AS_FOUND,
    counting: SystemOptions = NO_SYSTEM,
    wonging: WongingOptions = NO_WONGING,
    run: LongRunOptions = LONG_RUN,
) -> None:
    """Rank games by what a counter wins an hour, within a risk of ruin.

    Each game gets its own indices, and the unit and the ramp that win most.

    Args:
        game: Shorthand such as "6D H17 LS", or a name such as spanish-21.
        more: More games.
        indices: illustrious-18, fab-4, both joined by +, a sheet or a .nc file, for every game.
            [default: each game's own]
        top: Play only the best N of each game's own indices, and insurance. [default: all]
        penetration: Each game is played at each, as in 0.65,0.75. [default: 0.75, or the file's]
        spread: The least and greatest bets, in units. 0-12 allows sitting out.
        bankroll: In dollars.
        ruin: The greatest risk of losing it.
        table: Its least and greatest bets in dollars, as in 10-500. [default: no limits]
        chip: Make every bet a multiple of so many dollars. [default: 5, or 1 at a table under $5]
        spots: Your own hands in a round. Each game is played with each, as in 1,2.
        rounds_per_hour: One for all, or one for each game or row.
            [default: 100, or fewer with more seats]
        rounds: How many to play in each. Four times as many halve the errors.
        confidence: Of the intervals.
        output: A folder, for the picture and each game's files. Or .png, .svg, .pdf, .csv or .nc.
    """
    games = [game, *more]
    penetrations = None if penetration is None else parse_numbers(penetration)
    settings: dict[str, Any] = {
        "penetration": penetrations,
        "spread": parse_spread(spread),
        "table": None if table is None else _parse_table(table),
        "spots": parse_numbers(spots),
        "rounds_per_hour": None if rounds_per_hour is None else parse_numbers(rounds_per_hour),
    }
    rounds = checked_rounds(rounds)
    paths = [path for given in output for path in _files_for(given)]
    outputs.prepare(COMPARISON.name, paths, inputs=[indices])
    _note_missing_quotes(games)
    results: Results = defaultdict(dict)
    with run.working("Comparing") as how:
        ranked = compare_games(
            games,
            counting,
            indices=reading.apply(indices),
            top=top,
            bankroll=bankroll,
            ruin=ruin,
            chip=chip,
            others=others,
            rounds=rounds,
            confidence=confidence,
            keep=lambda number, result: results[number].update({result.kind: result}),
            **vars(wonging),
            **settings,
            **how,
        )
    beside = _files_beside(paths, ranked, results)
    with outputs.writing_each(dict.fromkeys(paths, ranked) | beside):
        (print_ranked if json else show_ranked)(ranked, results)
        if left := _left_over(paths, beside):
            note(f"Note: these files are from an earlier comparison: {', '.join(map(str, left))}")


def _note_missing_quotes(games: list[str]) -> None:
    """A shell makes two games of `spanish-21 H17`, and each is sound."""
    whole = " ".join(games)
    are_words = len(whole.split()) == len(set(games)) == len(games) > 1
    if are_words and not NAMED_GAMES.keys() & {game.lower() for game in games[1:]}:
        with suppress(InputError):
            Rules.parse(whole)
            note(f'Note: these are {len(games)} games. One game goes in quotes: "{whole}".')


def _parse_table(text: str) -> tuple[float, float]:
    ends = re.split(r"[-–:]|to", re.sub(r"[$\s]", "", text))
    if len(ends) != 2 or not all(ends):
        raise InputError(
            f"a table's limits are its least and greatest bets, as in 10-500, not {text!r}"
        )
    return parse_number(ends[0]), parse_number(ends[1])


def _files_for(given: Path) -> list[Path]:
    if given.suffix and not given.is_dir():
        return [given]
    with writing_to(given):
        given.mkdir(parents=True, exist_ok=True)
    return [DefaultPath(given, name) for name in _IN_A_FOLDER]


def _files_beside(paths: Sequence[Path], ranked: Dataset, results: Results) -> dict[Path, Dataset]:
    """Each game's results, by rank: beside `compare.nc`, the best run is `compare-1-run.nc`."""
    return {
        DefaultPath(path.with_stem(f"{path.stem}-{rank}-{_ENDINGS[kind]}")): result
        for path in paths
        if path.suffix.lower() == NETCDF
        for rank, row in enumerate(records(ranked, "game"), start=1)
        for kind, result in results[row["number"]].items()
    }


def _left_over(paths: Sequence[Path], written: dict[Path, Dataset]) -> list[Path]:
    """Files that are named as a game's, though this comparison has no such rank or ramp."""
    return sorted(
        file
        for path in paths
        if path.suffix.lower() == NETCDF
        for ending in _ENDINGS.values()
        for file in path.parent.glob(f"{glob.escape(path.stem)}-[1-9]*-{ending}{path.suffix}")
        if file not in written
    )
