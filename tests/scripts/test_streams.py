"""What reaches the standard streams: no control characters, and only what they can encode."""

import errno
import io
import sys
import warnings
from pathlib import Path

import pytest

from bjlab.scripts.app import run
from bjlab.scripts.terminal import note, progress_bar
from bjlab.tables import Chart, InputError, Rules
from bjlab.tables.write.charts.layout import chart_layout
from bjlab.tables.write.report.document import Report
from bjlab.tables.write.report.parts import Bullets, CommandLine, Facts, Grid, Heading, Outcome
from support.processes import started

NAME = "a\x1b[35mb\x1b]0;title\x1b\\\x9b2Jz"
SHOWN = "a\ufffd[35mb\ufffd]0;title\ufffd\\\ufffd2Jz"


def show(block):
    Report("", [block]).show()


def refuse(text):
    raise InputError(text)


def note_under_a_bar(text):
    with progress_bar("Working"):
        note(text)


@pytest.mark.parametrize(
    "say",
    [
        print,
        note,
        show,
        refuse,
        note_under_a_bar,
        lambda text: warnings.warn(text, stacklevel=1),
        lambda text: show(Facts({"Name": text})),
        lambda text: show(Grid([text], [[text]])),
        lambda text: show(Bullets([text])),
        lambda text: show(Heading(text)),
        lambda text: show(chart_layout(Chart.stand_at(17), Rules())._replace(notes=[text])),
        lambda text: show(CommandLine(text)),
        lambda text: show(Outcome(False, "Failed.", text)),
    ],
)
def test_no_way_of_printing_lets_a_name_command_the_terminal(say, capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")

    def command():
        show(Grid(["Title"], []))
        say(NAME)

    run([], command)
    printed = "".join(capsys.readouterr())
    assert SHOWN in printed and "\x1b[1mTitle\x1b[0m" in printed


def test_a_path_in_an_error_is_shown_safely(bjlab):
    assert bjlab("show", NAME).refused(SHOWN)


@pytest.mark.parametrize(("encoding", "shown"), [("cp1252", "Qh As ± ?"), ("ascii", "Qh As +/- ?")])
@pytest.mark.parametrize("say", [print, show])
def test_signs_that_the_encoding_lacks_are_spelled(monkeypatch, say, encoding, shown):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding, write_through=True))
    assert run([], lambda: say("Q♥ A♠ ± 表")) == 0
    assert sys.stdout.buffer.getvalue().decode(encoding).strip() == shown


class ClosedPipeOnWindows(io.RawIOBase):
    def writable(self):
        return True

    def write(self, data):
        raise OSError(errno.EINVAL, "Invalid argument")


def test_a_pipe_that_closes_as_on_windows_costs_no_file(bjlab, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", io.TextIOWrapper(ClosedPipeOnWindows()))
        assert run(["deal", "--rounds=10", "--output=-", "--output=log.csv"]) == 0
    assert Path("log.csv").read_bytes().count(b"\n") == 11


@pytest.mark.parametrize(
    ("fault", "code", "message"),
    [
        ("OSError(errno.EINVAL, 'Invalid argument')", 141, ""),
        (
            "OSError(errno.EINVAL, 'Invalid argument', 'a?')",
            2,
            "Error: [Errno 22] Invalid argument: 'a?'\n",
        ),
        ("OSError('a\\x1b[2J')", 2, "[2J\n"),
    ],
)
def test_an_error_of_the_output_gets_its_exit_code(fault, code, message):
    script = f"import errno, bjlab.scripts.app as app\ndef f():\n    raise {fault}\napp.main(f)"
    with started(sys.executable, "-c", script) as process:
        _, err = process.communicate()
    assert process.returncode == code and err.endswith(message) and "\x1b" not in err
