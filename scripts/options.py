"""The options that commands share. They are only parsed here: the library judges their values."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, make_dataclass
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

from cyclopts import Group, Parameter, Token
from rich.console import Console
from rich.panel import Panel
from rich.text import Text

from ..tables import InputError, Rules
from ..tables.errors import warn
from ..tables.game.dealer import always_peeks
from ..tables.game.declaration import Declaration, Fields
from ..tables.game.fields import DECLARED
from ..tables.game.rules import DEFAULT_RULES
from ..tables.game.shorthand import overriding, parse_shorthand
from .terminal import note, progress_bar

if TYPE_CHECKING:
    from ..tables.read.sheets import Spreadsheet


def _list_rules(console: Console, options: object, panel: object) -> None:
    """Print just the names of the rules in a command's help. Explained, they fill two screens."""
    names = Text(" ".join(option_of(name) for name in DECLARED), style="cyan")
    console.print(
        Panel(Text.assemble(_ABOUT_RULES, "\n", names), title="Rules", title_align="left")
    )


_ABOUT_RULES = (
    '--rules TEXT takes words, shorthand or a name: "six decks, H17" or spanish-21. '
    "These options override it, and `bjlab rules` explains all:"
)
DECKS_ASSUMED = 'Two decks were assumed. For another number, add it to the rules, as in "6 decks".'
_RULES = Group("Rules", sort_key=1, help_formatter=_list_rules)
_RUNNING = Group("Running", sort_key=2)

_YES = ("yes", "true", "on")
_NO = ("no", "false", "off")
_LARGEST_INT = 10**40  # Above it a number stays a float, since 1e999999 is slow to make as an int.


def parse_number(text: str) -> Any:
    """Parse `2`, `1e8`, `100_000`, `1,000,000` or `75%`: as an int if whole, or else a float."""
    text = text.replace("\N{MINUS SIGN}", "-")
    text = text.replace(",", "") if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text) else text
    try:
        value = Decimal(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if value.is_finite() and abs(value) < _LARGEST_INT and value == value.to_integral():
            # Dividing rounded it to 28 digits, and a seed needs them all.
            return int(value if text.endswith("%") else Decimal(text))
        return float(value)
    except (ArithmeticError, ValueError):
        raise InputError(f"{text!r} is not a number such as 0.5 or 1e8") from None


def parse_numbers(text: str) -> tuple[Any, ...]:
    return tuple(map(parse_number, text.replace(",", " ").split()))


def _convert_number(_type: type, tokens: Sequence[Token]) -> Any:
    return parse_number(tokens[0].value)


_NUMBER = Parameter(converter=_convert_number, allow_leading_hyphen=True)

Count = Annotated[int, _NUMBER, Parameter(metavar="N")]
Number = Annotated[float, _NUMBER, Parameter(metavar="N")]
Json = Annotated[
    bool, Parameter(help="Print one JSON object and nothing else.", show_default=False)
]
Outputs = Annotated[tuple[Path, ...], Parameter(alias="-o", metavar="FILE", show_default=False)]
Others = Annotated[
    Count, Parameter(help="Players who sit ahead and play basic strategy. There are seven seats.")
]
StrategyName = Annotated[
    str, Parameter(help="basic, composition, stand-at-N, a stored table or a chart of your own.")
]


def parse_rule(name: str, text: str) -> Any:
    """Read a rule's value as it is typed after its option, or in `--vary`."""
    rule = DECLARED[name]
    word = text.lower()
    if rule.is_switch:
        if word not in _YES + _NO:
            raise InputError(f"{name} is yes or no, not {text!r}")
        return word in _YES
    if None in rule.values and word in ("none", "0", *_NO):
        return None
    if name == "shoe":
        return parse_numbers(text)
    if name == "blackjack_pays":
        return word.replace(" to ", ":")  # A table's felt says "3 to 2".
    return parse_number(text) if name == "decks" or rule.numbers else text


def option_of(name: str) -> str:
    """Write a rule's option as help shows it: `--decks`, or `--[no-]peek` for a switch."""
    prefix = "--[no-]" if DECLARED[name].is_switch else "--"
    return prefix + name.replace("_", "-")


def _annotation_for(name: str, rule: Declaration) -> Any:
    """Make the type of a rule's option. It is None unless given, so that it overrides nothing."""
    if rule.is_switch:
        return Annotated[bool | None, Parameter(negative=f"--no-{name}".replace("_", "-"))]
    if rule.choices:
        return Literal[*rule.choices] | None  # pyright: ignore
    return Annotated[str | None, Parameter(allow_leading_hyphen=True)]


def _rules_stored_with(strategy: str | Path | None) -> Rules:
    if strategy is None:
        return DEFAULT_RULES
    from ..solver.strategy import rules_for  # It brings the exact engine.

    return rules_for(strategy)


_EachRule: Any = make_dataclass(
    "_EachRule",
    [("rules", str | None, None)]
    + [(name, _annotation_for(name, rule), None) for name, rule in DECLARED.items()],
    frozen=True,
    kw_only=True,
)


@Parameter(name="*", group=_RULES)
@dataclass(frozen=True, kw_only=True)
class RuleOptions(_EachRule):
    """The rules of the game: `--rules`, and an option for each rule that is declared."""

    def resolve(self, strategy: str | Path | None = None) -> Rules:
        """Return the game: the strategy's stored rules or the defaults, changed by the options."""
        return self.applied_to(_rules_stored_with(strategy))

    def applied_to(self, rules: Rules, /) -> Rules:
        """Change the rules by the text of `--rules`, and then by the single options.

        The user is told if that describes a game and leaves its decks to `DEFAULT_RULES`.
        """
        options = {
            name: parse_rule(name, typed) if isinstance(typed, str) else typed
            for name in DECLARED
            if (typed := getattr(self, name)) is not None
        }
        changes = parse_shorthand(self.rules or "") | overriding(options)
        changed = rules.replace(**changes)
        if rules is DEFAULT_RULES and assumes_decks(changes):
            warn(DECKS_ASSUMED)
        if "natural_takes" in options and always_peeks(changed):
            note("The dealer peeks, so --natural-takes changes nothing: add --no-peek.")
        return changed


def assumes_decks(changes: Fields) -> bool:
    """Whether the user gave some rules, but neither decks nor a shoe. A game's name gives decks."""
    return bool(changes) and not changes.keys() & {"decks", "shoe"}


@Parameter(name="*", group=_RUNNING)
@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """How cards are dealt.

    Args:
        seed: Repeats a result, for any --jobs. [default: a new one]
        jobs: How many cores to use. [default: all]
    """

    seed: Count | None = None
    jobs: Count | None = None

    @contextmanager
    def working(self, label: str) -> Iterator[dict[str, Any]]:
        """Show a progress bar, and give the keywords that the library's long functions take."""
        with self.with_workers() as run_arguments, progress_bar(label) as progress:
            yield run_arguments | {"progress": progress}

    @contextmanager
    def with_workers(self) -> Iterator[dict[str, Any]]:
        yield {"seed": self.seed, "jobs": self.jobs}


@Parameter(name="*", group=_RUNNING)
@dataclass(frozen=True, kw_only=True)
class LongRunOptions(RunOptions):
    """How cards are dealt, in a run that may outgrow a machine or a day.

    Args:
        seed: Repeats a result, for any --jobs. [default: a new one]
        jobs: How many cores to use. [default: all]
        checkpoint: Keep finished work here, for a rerun to go on from.
        scheduler: Run on this Dask cluster, on a trusted network only.
    """

    checkpoint: Annotated[Path | None, Parameter(metavar="DIR")] = None
    scheduler: Annotated[str | None, Parameter(metavar="ADDRESS")] = None

    @contextmanager
    def with_workers(self) -> Iterator[dict[str, Any]]:
        with ExitStack() as stack:
            if self.scheduler is not None:
                from ..sim.runtime.cluster import on_cluster  # It imports joblib.

                stack.enter_context(on_cluster(self.scheduler))
            yield {"seed": self.seed, "jobs": self.jobs, "checkpoint": self.checkpoint}


NO_RULES = RuleOptions()
LOCAL_RUN = RunOptions()
LONG_RUN = LongRunOptions()


Source = TypeVar("Source", bound=str | Path | None)


def parse_columns(texts: Iterable[str], example: str = "upcard=Bank") -> dict[str, str]:
    """Parse each `--column`, such as `net=profit`."""
    columns = {}
    for text in texts:
        column, _, title = text.partition("=")
        if not title:
            raise InputError(f"--column takes a column and its name, as in {example}, not {text!r}")
        columns[column.strip().lower()] = title
    return columns


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class SheetOptions:
    """How to read a user's sheet.

    Args:
        sheet: A sheet of your workbook to read. May be repeated.
        column: Your title for a column, as in upcard=Bank.
    """

    sheet: Annotated[tuple[str, ...], Parameter(metavar="NAME", show_default=False)] = ()
    column: Annotated[tuple[str, ...], Parameter(metavar="KEY=TITLE", show_default=False)] = ()

    def apply(self, source: Source) -> "Source | Spreadsheet":
        """Attach the options to the name of a file."""
        if not (self.sheet or self.column):
            return source
        if source is None or not is_sheet(source):
            raise InputError("--sheet and --column need a chart, indices or EVs in a file of yours")
        from ..tables.read.sheets import Spreadsheet  # Only a file needs the readers.

        return Spreadsheet(source, self.sheet, parse_columns(self.column))


def is_sheet(source: str | Path | None) -> bool:
    """Tell a user's file from a name such as `basic`, and from a stored result."""
    if source is None:
        return False
    suffix = Path(source).suffix.lower()
    return suffix != ".nc" and bool(suffix or os.path.lexists(source))


AS_FOUND = SheetOptions()
