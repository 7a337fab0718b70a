"""The commands of `bjlab count`, and the options that say how a player counts."""

import glob
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Group, Parameter

from ...solver import (
    best_ramp,
    compare_games,
    find_indices,
    price_ramp,
    removal_effects,
    simulate_counting,
)
from ...solver.counting.betting import NoRampError, paces_for
from ...solver.counting.comparing import BANKROLL, ROUNDS, RUIN
from ...tables import InputError, Rules
from ...tables.counting.bet_reports import PricedRun, SideBySide, is_conclusive, money
from ...tables.counting.betting import FLAT
from ...tables.counting.kinds import BETS, COMPARISON, COUNTS, INDICES, REMOVAL, system_in
from ...tables.counting.systems import CountingSystem, DeckEstimate, Rounding
from ...tables.errors import note_unused
from ...tables.files import DefaultPath, blaming, writing_to
from ...tables.game.shorthand import NAMED_GAMES, parse_shorthand
from ...tables.lazy import Dataset
from ...tables.reporting import json_fields, report
from ...tables.results.intervals import CONFIDENCE
from ...tables.store import load_as
from ...tables.write.formats import NETCDF
from .. import outputs
from ..deriving import Command
from ..options import (
    AS_FOUND,
    DECKS_ASSUMED,
    LONG_RUN,
    NO_RULES,
    Count,
    Json,
    LongRunOptions,
    Number,
    Others,
    Outputs,
    RuleOptions,
    SheetOptions,
    assumes_decks,
    parse_number,
    parse_numbers,
)
from ..presenting import present, print_json
from ..terminal import note

RampText = Annotated[str, Parameter(allow_leading_hyphen=True, metavar="STEPS")]
Indices = Annotated[str | None, Parameter(metavar="NAME|FILE")]
Range = Annotated[str, Parameter(metavar="LOW-HIGH")]
Several = Annotated[str, Parameter(metavar="N,...")]

_COUNTING = Group("Counting", sort_key=0)
_FILES_IN_A_FOLDER = ("compare.nc", "compare.png")
_FILE_ENDING_BY_KIND = {INDICES.name: "indices", COUNTS.name: "run", BETS.name: "bet"}


@Parameter(name="*", group=_COUNTING)
@dataclass(frozen=True, kw_only=True)
class TagOptions:
    """What each card counts.

    Args:
        system: Refuse a run that was made with another. [default: the file's]
        tags: The same, as ten tags for A,2,...,9,T.
    """

    system: Annotated[str | None, Parameter(metavar="NAME")] = None
    tags: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None

    def resolve(self) -> CountingSystem:
        """Return the system that these options describe, where no stored result has a say."""
        return self.applied_to(CountingSystem())

    def applied_to(self, system: CountingSystem, /) -> CountingSystem:
        """Return the system, with what these options change."""
        changes = {name: value for name, value in vars(self).items() if value is not None}
        if "tags" in changes:
            if "system" in changes:
                raise InputError("--system and --tags both say what cards count: give one of them")
            changes["tags"] = _parse_tags(changes["tags"])
        elif "system" in changes:
            changes["tags"] = changes.pop("system")
        return CountingSystem(**vars(system) | changes)


@Parameter(name="*", group=_COUNTING)
@dataclass(frozen=True, kw_only=True)
class SystemOptions(TagOptions):
    """What each card counts, and how the true count is reckoned.

    Args:
        system: Hi-Lo, KO, Zen, Omega-II, Hi-Opt-II or Halves. [default: Hi-Lo, or the file's]
        tags: In place of --system, ten whole or half points, ace first: -1,1,1,1,1,1,0,0,0,-1.
        rounding: How the true count is made whole. [default: floor, or the file's]
        deck_estimate: Unseen decks, exactly or to a half. [default: exact, or the file's]
        start: The running count of a new shoe. [default: the file's, or by the tags and the shoe]
        true_count: Divide by the unseen decks. [default: the file's, or if the tags are balanced]
    """

    rounding: Rounding | None = None
    deck_estimate: DeckEstimate | None = None
    start: Number | None = None
    true_count: Annotated[bool | None, Parameter(negative="--no-true-count")] = None


NO_TAGS = TagOptions()
NO_SYSTEM = SystemOptions()

indices_command = Command(
    find_indices,
    kind=INDICES.name,
    types={"ramp": RampText},
    groups={"system": NO_SYSTEM},
    output_use="The picture is a card, and `count simulate --indices` takes the figures.",
)
simulate_command = Command(
    simulate_counting,
    kind=COUNTS.name,
    types={"indices": Indices},
    groups={"system": NO_SYSTEM},
    sheets=("indices", "strategy"),
    output_use="`count bet` takes the .nc file.",
    default_output="counts.nc",
)


def removal_command(
    *,
    output: Outputs = (),
    json: Json = False,
    counting: SystemOptions = NO_SYSTEM,
    game: RuleOptions = NO_RULES,
    run: LongRunOptions = LONG_RUN,
) -> int:
    """Give the exact effect of removing each rank, and how well a system's tags follow it.

    Args:
        output: .md .pdf .xlsx for the report; .csv .nc for the figures. May be repeated.
    """
    rules = game.resolve()
    system = counting.resolve()
    outputs.prepare(REMOVAL.name, output)
    note_unused(
        "no cards are dealt or counted",
        seed=run.seed is not None,
        rounding=counting.rounding is not None,
        deck_estimate=counting.deck_estimate is not None,
        start=counting.start is not None,
        true_count=counting.true_count is not None,
    )
    with run.working("Solving") as run_arguments:
        del run_arguments["seed"]
        removal = removal_effects(rules, system, **run_arguments)
    return present(removal, output, as_json=json)


def bet_command(
    file: Path,
    /,
    *more: Path,
    ramp: RampText | None = None,
    spread: Range | None = None,
    bankroll: Number | None = None,
    ruin: Number | None = None,
    unit: Number = 1,
    chip: Number | None = None,
    rounds_per_hour: Several | None = None,
    confidence: Number = CONFIDENCE,
    output: Outputs = (),
    json: Json = False,
    counting: TagOptions = NO_TAGS,
) -> int:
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
        output: .md .xlsx for the report; .png .svg .pdf for a picture; .csv .nc for the figures.
    """
    if ramp is not None and spread is not None:
        raise InputError(
            "--ramp prices your own bets and --spread finds the best: give one of them"
        )
    if more and output:
        raise InputError("-o writes the figures of one run: give one, or use --json")
    files = [file, *more]
    bet_range = None if spread is None else _parse_spread(spread)
    paces = _parse_paces(rounds_per_hour, len(files))
    outputs.prepare(BETS.name, output, inputs=files)

    def price(run: Dataset, pace: float | None) -> Dataset:
        stakes: dict[str, Any] = {"bankroll": bankroll, "ruin": ruin, "unit": unit, "chip": chip}
        if bet_range is None:
            bets = FLAT if ramp is None else ramp
        else:
            bets = best_ramp(run, bet_range, **stakes)
        return price_ramp(run, bets, rounds_per_hour=pace, confidence=confidence, **stakes)

    runs = []
    for path, pace in zip(files, paces, strict=True):
        run = load_as(COUNTS, path)
        recorded = system_in(run)
        recorded.confirm(counting.applied_to(recorded), path)
        with blaming(path):
            try:
                runs.append(PricedRun(str(path), run, price(run, pace)))
            except NoRampError as error:
                if not more:
                    raise
                runs.append(PricedRun(str(path), run, priced=None, reason=str(error)))
    result = SideBySide(runs, confidence) if more else runs[0].priced
    assert result is not None  # A single run that no ramp serves was refused above.
    code = present(result, output, as_json=json)
    for each in runs:
        if each.priced is not None and (caveat := _caveat(each.run, each.priced, bet_range, chip)):
            note(f"Note: for {each.file}, {caveat}" if more else f"Note: {caveat}")
    return code


def _caveat(
    run: Dataset, priced: Dataset, spread: tuple[int, int] | None, chip: float | None
) -> str | None:
    """Say why a priced ramp should not be relied on, if it should not."""
    if not is_conclusive(priced):
        return (
            "the run is too short to tell whether this ramp wins, so N0, SCORE and the risk of "
            "ruin mean little. Simulate more --rounds."
        )
    if spread is None:
        return None
    unit = priced.attrs["unit"]
    highest_score = price_ramp(run, best_ramp(run, spread, unit=unit, chip=chip))
    if highest_score["win_per_100"].item() <= 0:
        return "no ramp within this spread wins. Widen it, or sit out with a least bet of 0."
    # Below half of a ramp's Kelly bankroll, the logarithm of a bankroll falls.
    bankroll = priced.attrs.get("bankroll")
    kelly_bankroll = unit * priced["kelly_bankroll"].item()  # NaN if the ramp loses
    if bankroll and not bankroll > kelly_bankroll / 2:
        suited = money(unit * highest_score["kelly_bankroll"].item(), unit)
        return (
            "this bankroll is too small for the spread, and no ramp can be expected to grow it. "
            f"The ramp {highest_score.attrs['ramp']} suits {suited}."
        )
    return None


def compare_command(
    game: str,
    /,
    *more: str,
    indices: Indices = None,
    top: Count | None = None,
    penetration: Several | None = None,
    spread: Range = "1-12",
    bankroll: Number = BANKROLL,
    ruin: Number = RUIN,
    table: Range | None = None,
    chip: Number | None = None,
    spots: Several = "1",
    others: Others = 0,
    enter: Count | None = None,
    leave: Count | None = None,
    walk: Count | None = None,
    rounds_per_hour: Several | None = None,
    rounds: Count = ROUNDS,
    confidence: Number = CONFIDENCE,
    output: Outputs = (),
    json: Json = False,
    reading: SheetOptions = AS_FOUND,
    counting: SystemOptions = NO_SYSTEM,
    run: LongRunOptions = LONG_RUN,
) -> None:
    """Rank games by what a counter wins an hour, within a risk of ruin.

    Each game gets its own indices, and the unit and the ramp that win most.

    Args:
        game: Its rules in quotes, as in "6 decks, hit soft 17, LS", or a name such as spanish-21.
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
        enter: Watch each shoe until the count reaches this.
        leave: Walk to a fresh shoe at this count or below.
        walk: The rounds whose time that takes. [default: 6]
        rounds_per_hour: One for all, or one for each game or row.
            [default: 100, or fewer with more seats]
        rounds: How many to play in each.
        confidence: Of the intervals.
        output: A folder, for the picture and each game's files. Or one .md, .xlsx, .png, .svg,
            .pdf, .csv or .nc file.
    """
    games = [game, *more]
    paths = [path for typed in output for path in _files_for(typed)]
    outputs.prepare(COMPARISON.name, paths, inputs=[indices])
    _note_missing_quotes(games)
    _note_assumed_decks(games)
    by_number: dict[int, dict[str, Dataset]] = defaultdict(dict)

    def keep(number: int, result: Dataset) -> None:
        by_number[number][result.kind] = result

    with run.working("Comparing") as run_arguments:
        ranked = compare_games(
            games,
            counting,
            indices=reading.apply(indices),
            top=top,
            penetration=None if penetration is None else parse_numbers(penetration),
            spread=_parse_spread(spread),
            bankroll=bankroll,
            ruin=ruin,
            table=None if table is None else _parse_limits(table),
            chip=chip,
            spots=parse_numbers(spots),
            others=others,
            enter=enter,
            leave=leave,
            walk=walk,
            rounds_per_hour=None if rounds_per_hour is None else parse_numbers(rounds_per_hour),
            rounds=rounds,
            confidence=confidence,
            keep=keep,
            **run_arguments,
        )
    by_rank = [by_number[number] for number in ranked["number"].values]
    stored = [path for path in paths if path.suffix.lower() == NETCDF]
    games_files = _files_of_games(stored, by_rank)
    with outputs.writing_each(dict.fromkeys(paths, ranked) | games_files):
        if json:
            print_json(_with_priced_ramps(json_fields(ranked), by_rank))
        else:
            report(ranked).show()
        if stale := sorted(_game_files_on_disk(stored) - games_files.keys()):
            note(f"Note: these files are from an earlier comparison: {', '.join(map(str, stale))}")


def _with_priced_ramps(fields: dict[str, Any], by_rank: list[dict[str, Dataset]]) -> dict[str, Any]:
    """Add all that `count bet --json` gives to each game that has a ramp."""
    for game, results in zip(fields["games"], by_rank, strict=True):
        if BETS.name in results:
            game |= json_fields(results[BETS.name])
    return fields


def _note_missing_quotes(games: list[str]) -> None:
    """Note words that would make one game, as `spanish-21 H17` would. A shell makes them two."""
    joined = " ".join(games)
    are_single_words = len(joined.split()) == len(games)
    are_distinct = len(set(games)) == len(games)
    has_later_name = any(game.lower() in NAMED_GAMES for game in games[1:])
    if len(games) > 1 and are_single_words and are_distinct and not has_later_name:
        with suppress(InputError):
            Rules.parse(joined)
            note(f'Note: these are {len(games)} games. One game goes in quotes: "{joined}".')


def _note_assumed_decks(games: list[str]) -> None:
    for game in games:
        if assumes_decks(parse_shorthand(game)):
            note(f"Note: {game!r}: {DECKS_ASSUMED}")


def _files_for(output: Path) -> list[Path]:
    """List the files that one `-o` stands for. A folder is made if it is missing."""
    if output.suffix and not output.is_dir():
        return [output]
    with writing_to(output):
        output.mkdir(parents=True, exist_ok=True)
    return [DefaultPath(output, name) for name in _FILES_IN_A_FOLDER]


def _files_of_games(stored: list[Path], by_rank: list[dict[str, Dataset]]) -> dict[Path, Dataset]:
    """Name each game's results by rank: beside `compare.nc`, the best run is `compare-1-run.nc`."""
    return {
        DefaultPath(path.with_stem(f"{path.stem}-{rank}-{_FILE_ENDING_BY_KIND[kind]}")): result
        for path in stored
        for rank, results in enumerate(by_rank, start=1)
        for kind, result in results.items()
    }


def _game_files_on_disk(stored: list[Path]) -> set[Path]:
    """Find the existing files that are named as `_files_of_games` names them, at any rank."""
    return {
        file
        for path in stored
        for ending in _FILE_ENDING_BY_KIND.values()
        for file in path.parent.glob(f"{glob.escape(path.stem)}-[1-9]*-{ending}{path.suffix}")
    }


def _parse_tags(text: str) -> tuple[float, ...]:
    """Parse ten tags, with a note if they seem to have the ace last, as many books do."""
    tags = CountingSystem(parse_numbers(text)).tags
    *_, nine, ten = tags
    if nine < 0 and nine <= ten:  # With the ace last, the ten's tag is read as the nine's.
        note(f"Note: tags go ace first, so here a nine counts {nine:g} and a ten {ten:g}.")
    return tags


def _parse_spread(text: str) -> tuple[int, int]:
    if not (ends := re.fullmatch(r"\s*(\d{1,12})\s*(?:[-–:]|to)\s*(\d{1,12})\s*", text)):
        raise InputError(f"a spread is the least and greatest whole bets, as in 1-12, not {text!r}")
    return int(ends[1]), int(ends[2])


def _parse_limits(text: str) -> tuple[float, float]:
    ends = re.split(r"[-–:]|to", re.sub(r"[$\s]", "", text))
    if len(ends) != 2 or not all(ends):
        raise InputError(
            f"a table's limits are its least and greatest bets, as in 10-500, not {text!r}"
        )
    return parse_number(ends[0]), parse_number(ends[1])


def _parse_paces(text: str | None, runs: int) -> Sequence[float | None]:
    """Parse the rounds per hour of each run. For a single run, `1,000` is one number."""
    if text is None:
        return [None] * runs
    return paces_for(parse_numbers(text) if runs > 1 else [parse_number(text)], runs, "run")
