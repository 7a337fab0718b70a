"""The `bjlab` command. A subcommand's module is imported only when it is run."""

from __future__ import annotations

import errno
import gc
import logging
import os
import signal
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from .terminal import printable_streams

if TYPE_CHECKING:
    from cyclopts import App, Group

Command = Callable[..., int | None]  # It returns its exit code, or None for success.

# Exit code 1 means a failed check. Python gives it for an uncaught exception, so all are caught.
BAD_INPUT = 2
INTERNAL_ERROR = 70  # EX_SOFTWARE in sysexits.h
INTERRUPTED = 130
BROKEN_PIPE = 141
_SIGNALLED = 128  # Plus the signal's number, as a shell reports it

_HELP = """Blackjack: what is the best play, what is it worth, and how sure are we?

`bjlab COMMAND --help` gives its options, and `bjlab --version` the version."""


class _Listed(NamedTuple):
    """A command, as the help lists it without importing it."""

    name: str
    source: str | list[_Listed]  # `module:name` within `commands`, or its own subcommands
    summary: str


_COUNT_COMMANDS = [
    _Listed(
        "compare",
        "counting:compare_command",
        "Rank games by what a counter wins an hour, within a risk of ruin.",
    ),
    _Listed("removal", "counting:removal_command", "Give the exact effect of removing each rank."),
    _Listed(
        "indices",
        "counting:indices_command",
        "Find the count at which each cell's best play changes.",
    ),
    _Listed(
        "simulate",
        "counting:simulate_command",
        "Play whole shoes by the count, and store each count's results.",
    ),
    _Listed(
        "bet", "counting:bet_command", "Price a bet ramp from a stored run, or find the best one."
    ),
]
_COMMANDS = {
    "Find the best play": [
        _Listed(
            "solve",
            "solve:solve_command",
            "Solve every cell of the chart, store the table and check it.",
        ),
        _Listed(
            "show", "show:command", "Print a stored result, or write it as a card, page or sheet."
        ),
        _Listed("cell", "cell:command", "Try one cell's actions, and see its intervals narrow."),
        _Listed("hand", "hand:command", "Give the exact value of each action for one hand."),
        _Listed("grade", "grade:command", "Price the mistakes in a chart of your own."),
        _Listed("play", "play:command", "Play at the terminal, with a coach."),
    ],
    "Know a game's odds": [
        _Listed(
            "edge", "valuing:edge_command", "Give the exact EV, house edge and RTP of a strategy."
        ),
        _Listed(
            "bust", "valuing:bust_command", "Give exact bust odds, the player's and the dealer's."
        ),
        _Listed(
            "side",
            "side_bets.side:command",
            "Give a side bet's exact odds, and what counting it wins.",
        ),
        _Listed(
            "par",
            "side_bets.par:command",
            "Write a game's par sheet, and exit with 1 if its check fails.",
        ),
        _Listed("rules", "rules:command", "Explain the rules' names, shorthand and options."),
        _Listed("sweep", "sweep:command", "Solve every combination of some rules."),
        _Listed("simulate", "simulate:command", "Play a strategy through whole shoes."),
        _Listed("trip", "trips:command", "Find what a trip may win or cost, and its risk of ruin."),
        _Listed("count", _COUNT_COMMANDS, "Count cards: compare games, and find indices and bets."),
    ],
    "Test an engine or a table": [
        _Listed(
            "audit", "auditing:audit", "Audit an engine's log of play, and exit with 1 if it fails."
        ),
        _Listed("deal", "auditing:deal", "Write a log of rounds, card by card."),
        _Listed(
            "check", "solve:check_command", "Check a table of EVs, and exit with 1 if it fails."
        ),
    ],
    "Teach with the classic studies": [
        _Listed(
            "threshold",
            "studies:threshold_command",
            "Find the best total to stand at in the classroom game.",
        ),
        _Listed(
            "hit-until-bust",
            "studies:hit_until_bust_command",
            "Hit every hand until it busts, and tally the totals.",
        ),
        _Listed("evolve", "studies:evolve_command", "Breed a chart with a genetic algorithm."),
    ],
}


def _build_app(only: Command | None) -> App:
    from cyclopts import App, Group, Parameter  # Here, where Ctrl-C is already caught

    app = App(
        name=None if only else "bjlab",
        help=None if only else _HELP,
        default_command=only,
        help_format="plaintext",
        default_parameter=Parameter(negative=(), show_default=_shown_default),
        version=_version,
        print_error=False,
        exit_on_error=False,
        suppress_keyboard_interrupt=False,
        result_action="return_value",
    )
    if only:
        return app
    for place, (title, commands) in enumerate(_COMMANDS.items()):
        _add_commands(app, commands, group=Group(title, sort_key=place))
    app["--help"].show = app["--version"].show = False  # The help text names them.
    return app


def _shown_default(value: object) -> Any:
    """Write an option's default for the help, or return None for one that is off by default."""
    if value is None or value is False:
        return None
    return "yes" if value is True else str(value)


def run(arguments: Sequence[str] | None = None, only: Command | None = None) -> int:
    """Run a command line, and return its exit code. A script gives its `only` command."""
    with printable_streams(), warnings.catch_warnings():
        warnings.showwarning = lambda message, *where: print(f"Note: {message}", file=sys.stderr)
        warnings.filterwarnings("ignore", module="joblib")  # It remarks on work left by Ctrl-C.
        try:
            return _build_app(only)(arguments) or 0
        except KeyboardInterrupt:
            print("\nInterrupted.", file=sys.stderr)
            return INTERRUPTED
        except Exception as error:
            if (complaint := _complaint(error)) is None:
                raise
            print(f"Error: {complaint}", file=sys.stderr)
            return BAD_INPUT


class _LogToStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)  # Whichever stream a progress bar has put there


def main(only: Command | None = None) -> None:
    """Run the process's command line, and exit."""
    _tune_process()
    logging.getLogger("bjlab").addHandler(_LogToStderr())
    logging.getLogger("bjlab").setLevel(logging.INFO)
    sys.unraisablehook = _report_unraisable
    signals = _interrupt_on_termination()
    try:
        _replace_closed_streams()
        code = run(None, only)
        sys.stdout.flush()
    except BaseException as error:  # rich meets a broken pipe with SystemExit(1).
        code = _report_crash(error)
        os._exit(_SIGNALLED + signals[0] if signals else code)
    if signals:
        os._exit(_SIGNALLED + signals[0])
    if code == INTERRUPTED:
        os._exit(code)  # Without waiting for workers, or for the compiler
    gc.freeze()  # A last collection would take a tenth of a short command.
    sys.exit(code)


def _report_unraisable(event: sys.UnraisableHookArgs) -> None:
    """Report all but an `OSError`: openpyxl repeats a failed write when its file is collected."""
    if not isinstance(event.exc_value, OSError):
        sys.__unraisablehook__(event)


def _tune_process() -> None:
    """Change those settings of the whole process that the library leaves to its caller."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Idle ones spin, on the workers' cores.
    if sys.platform == "win32" and sys.version_info >= (3, 15):
        # Here numpy's default matrix routines crash on some processors: see pyproject.toml.
        os.environ.setdefault("OPENBLAS_CORETYPE", "Nehalem")
    gc.set_threshold(100_000)  # Importing makes many objects, and hardly any garbage.


def _interrupt_on_termination() -> list[int]:
    """Have `kill` and a closed terminal act as Ctrl-C does, which leaves no half-written file.

    Returns a list, to which each such signal is added when it comes.
    """
    received: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP.
        if number and signal.getsignal(number) == signal.SIG_DFL:  # `nohup` ignores it.
            signal.signal(number, interrupt)
    return received


def _replace_closed_streams() -> None:
    """Send what is printed to a closed stream to the null device."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115


def _report_crash(error: BaseException) -> int:
    """Say what ended the command, and return the exit code."""
    if any(isinstance(cause, KeyboardInterrupt) for cause in _causes(error)):
        return INTERRUPTED
    if any(map(_is_closed_pipe, _causes(error))):
        return BROKEN_PIPE
    if isinstance(error, OSError):  # A file's would be an `InputError`, so printing failed.
        code, message = BAD_INPUT, f"Error: {error}"
    else:
        trace = "".join(traceback.format_exception(error))
        code, message = INTERNAL_ERROR, f"{trace}This is a fault in bjlab or in its installation."
    with suppress(OSError), printable_streams():
        print(message, file=sys.stderr, flush=True)
    return code


def _is_closed_pipe(error: BaseException) -> bool:
    """Recognize a closed pipe, which Windows may report as EINVAL (python/cpython, issue 79935)."""
    if isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error, then the one that was being handled when it was raised, and so on."""
    while error is not None:
        yield error
        error = error.__context__


def _add_commands(app: App, commands: list[_Listed], group: Group | None = None) -> None:
    for place, (name, source, summary) in enumerate(commands):
        listing: dict[str, Any] = {"name": name, "help": summary, "sort_key": place, "group": group}
        if isinstance(source, str):
            app.command(f"{__package__}.commands.{source}", **listing)
        else:
            app.command(type(app)(**listing))
            _add_commands(app[name], source)


def _complaint(error: Exception) -> str | None:
    """Word an error that the user can mend. Return None for any other."""
    from cyclopts import CycloptsError, UnusedCliTokensError

    from ..tables import InputError

    if isinstance(error, MemoryError):
        return "this needs more memory than the machine has."
    if any(str(cause) == "can't start new thread" for cause in _causes(error)):
        return "the system allows no more threads: lower --jobs, or raise its limit."
    if isinstance(error, UnusedCliTokensError):
        return (
            f"{' '.join(error.unused_tokens or ())!r} was not expected. "
            'A value of several words goes in quotes, as in --rules "6 decks, hit soft 17".'
        )
    return str(error) if isinstance(error, InputError | CycloptsError) else None


def _version() -> str:
    from ..tables.results.schema import version

    return version()
