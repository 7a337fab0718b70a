"""The files that commands write, and those that they must leave alone."""

import errno
import gzip
import inspect
import os
import pkgutil
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from unittest import mock

import pandas as pd
import pytest

from bjlab.scripts import outputs, terminal
from bjlab.scripts.deriving import Command
from bjlab.solver import deal
from bjlab.solver.auditing import dealing
from bjlab.tables import load, save
from bjlab.tables.files import DefaultPath
from support import reference
from support.processes import BJLAB, needs_posix, started
from support.slow import slow

STORED = reference.DATA / "format-1"


@pytest.fixture
def _no_room_for_the_first_file(monkeypatch):
    errors = [OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))]

    def fsync(descriptor):
        if errors and any(Path().glob("*.part")):  # A kernel's file is written elsewhere.
            raise errors.pop()

    monkeypatch.setattr(os, "fsync", fsync)


@pytest.mark.usefixtures("_no_room_for_the_first_file")
@pytest.mark.parametrize(
    "words",
    [
        ["solve --method exact --rounds 1e4"],
        ["show", STORED / "table.nc"],
        ["simulate --rounds 1000"],
        slow(["bust"]),
        slow(["evolve --population 4 --rounds 100 --generations 1"]),
        slow(["sweep --vary decks=1"]),
        slow(["threshold --stand-at 17 --experiments 1"]),
        slow(["hit-until-bust --games 100"]),
        slow(["count removal --decks 1 --split-hands 1"]),
        slow(["count indices --rounds 1000"]),
        slow(["count simulate --rounds 1000"]),
        ["count bet", STORED / "counts.nc"],
    ],
    ids=lambda words: words[0],
)
def test_a_failed_output_loses_neither_the_result_nor_the_other_files(bjlab, words):
    outcome = bjlab(*words, "-o", "first.nc", "-o", "second.nc", "--json")
    assert outcome.code == 2 and outcome.json["rules"]
    assert f"Error: cannot write first.nc: {os.strerror(errno.ENOSPC)}" in outcome.err
    assert [path.name for path in Path().iterdir()] == ["second.nc"]
    assert load("second.nc").format_version


@needs_posix
@pytest.mark.parametrize(
    ("line", "large", "small", "room"),
    [
        slow(["show", STORED / "table.nc"], "k.xlsx", "k.csv", 4000),
        slow(["show", STORED / "table.nc"], "k.nc", "k.csv", 4000),
        (["deal", "--rounds=3000"], "k.jsonl", "k.csv.gz", 100_000),
    ],
)
def test_a_disk_that_fills_costs_only_the_file_that_does_not_fit(
    tmp_path, line, large, small, room
):
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    command = sys.executable, "-B", "-c", f"{limit}; {BJLAB[-1]}"
    with started(*command, *line, "-o", large, "-o", small, cwd=tmp_path) as process:
        out, err = process.communicate()
    assert process.returncode == 2 and "Rules" in out
    assert f"Error: cannot write {large}" in err and "Traceback" not in err
    assert [path.name for path in tmp_path.iterdir()] == [small]


def _denied(*_):
    raise PermissionError(errno.EACCES, "Permission denied")


def test_a_file_that_another_program_holds_is_refused_before_the_work(bjlab, monkeypatch):
    Path("odds.csv").write_text("old")
    monkeypatch.setattr(Path, "open", _denied)
    assert bjlab("bust -o odds.csv").refused("cannot write odds.csv")


def test_a_result_is_kept_if_its_file_is_opened_during_the_work(bjlab, monkeypatch):
    Path("odds.nc").write_text("old")
    monkeypatch.setattr(Path, "replace", _denied)
    outcome = bjlab("bust -o odds.nc")
    (kept,) = Path().glob("new-*-odds.nc")
    assert outcome.code == 2 and kept.name in outcome.err
    assert Path("odds.nc").read_text("utf-8") == "old" and load(kept).kind == "bust"


def test_a_log_is_written_as_it_is_dealt_and_its_parts_leave_no_seam(bjlab, monkeypatch):
    rounds = 25_000  # Even compressed, they overflow the 128 kB that Python 3.14 buffers.
    log = deal(rounds=rounds, seed=1)
    sizes = []

    def watched(*arguments, deal_rounds=dealing.deal_rounds, **options):
        yield from deal_rounds(*arguments, **options)
        sizes.extend(path.stat().st_size for path in Path().iterdir())

    monkeypatch.setattr(dealing, "deal_rounds", watched)
    dealt = bjlab(f"deal --rounds {rounds} --seed 1 --json -o a.csv -o b.jsonl.gz").json
    assert len(sizes) == 2 and min(sizes) > 20_000
    assert (dealt["shoes"], dealt["net"]) == (log.shoe.max(), log.net.sum())
    assert pd.read_csv("a.csv", keep_default_na=False).equals(log)
    assert gzip.decompress(Path("b.jsonl.gz").read_bytes()).count(b"\n") == rounds
    assert pd.read_json("b.jsonl.gz", lines=True).equals(log)


def test_a_reader_that_has_left_costs_no_file(exact_table, tmp_path, monkeypatch):
    def note(text):
        raise BrokenPipeError

    monkeypatch.setattr(outputs, "note", note)
    paths = [tmp_path / "first.nc", tmp_path / "second.nc"]
    with pytest.raises(BrokenPipeError), outputs.writing(exact_table, paths):
        pass
    assert all(load(path).identical(exact_table) for path in paths)


def test_an_input_under_another_name_is_no_output(bjlab, exact_table):
    save(exact_table, "table.nc")
    os.link("table.nc", "other.nc")
    assert bjlab("simulate --strategy table.nc -o other.nc").refused("this command's input")


@pytest.mark.parametrize("text", ["7\n", "tomato, basil\n"])
def test_a_checkpoint_leaves_the_users_files_alone(bjlab, text):
    Path("seed.txt").write_text(text)
    first, again = (bjlab("simulate --rounds 100 --checkpoint . --json").json for _ in range(2))
    assert Path("seed.txt").read_text("utf-8") == text
    assert first["seed"] == again["seed"] != 7


@pytest.mark.parametrize(
    "line",
    [
        "simulate --decks 6 --rounds 90 --seed 155",
        "count simulate --decks 6 --rounds 90 --seed 155",
        "threshold --stand-at 17 --experiments 1 --shoes 3",
    ],
)
def test_too_few_shoes_give_no_interval(bjlab, line):
    out = bjlab(line).out
    assert "too few shoes for an interval" in out and "(exact)" not in out


def test_a_simulation_that_never_varies_is_not_called_exact(bjlab):
    tens = "--shoe 0,0,0,0,0,0,0,0,0,16"
    out = bjlab(f"simulate {tens} --rounds 1e4").out
    assert "did not vary" in out and "(exact)" not in out
    out = bjlab(f"solve {tens} --no-check").out  # Adjusted trials allow for their rounding.
    assert "± 0.000020%" in out and "(exact)" not in out


def test_numba_without_its_compiler_is_named_as_the_cause():
    with started(*BJLAB, "edge", env=os.environ | {"NUMBA_DISABLE_JIT": "1"}) as process:
        _, err = process.communicate()
    assert process.returncode == 2 and "unset NUMBA_DISABLE_JIT" in err


def test_a_long_run_is_forecast_once_from_its_pace(monkeypatch, capsys):
    monkeypatch.setattr(terminal, "time", mock.Mock(monotonic=iter([0, 10, 20]).__next__))
    with terminal.progress_bar("Solving") as progress:
        for share in (0.001, 0.002, 0.003):
            progress(share)
    assert capsys.readouterr().err == "Estimate: this will take about 3 hours. Ctrl-C stops it.\n"


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("deal --rounds 10", "hands.csv"),
        ("solve --method exact --no-check", "strategy.nc"),
        ("count simulate --rounds 10", "counts.nc"),
        slow("evolve --population 4 --rounds 100 --generations 1", "evolved.nc"),
        slow("count compare 1D --rounds 1e4 -o .", "compare.png"),
        slow("count compare 1D --rounds 1e4 -o mine.nc", "mine-1-run.nc"),
    ],
)
def test_a_name_that_the_user_did_not_give_destroys_nothing(bjlab, line, name):
    Path(name).write_text("mine")
    kept = name.replace(".", ".old-1.")
    outcome = bjlab(line)
    assert outcome.code == 0 and f"Wrote {name}, and kept the old file as {kept}\n" in outcome.err
    assert contents()[kept] == b"mine" != contents()[name]


def test_every_command_marks_its_default_output():
    commands = import_module("bjlab.scripts.commands")
    defaults = []
    for module in pkgutil.walk_packages(commands.__path__, f"{commands.__name__}."):
        for value in vars(import_module(module.name)).values():
            if inspect.isfunction(value) or isinstance(value, Command):
                output = inspect.signature(value).parameters.get("output")
                defaults += output.default if output and output.default is not output.empty else ()
    assert defaults and all(isinstance(path, DefaultPath) for path in defaults)


def test_each_old_file_gets_a_name_of_its_own(bjlab):
    logs = []
    for seed in (1, 2, 3):
        bjlab(f"deal --rounds 10 --seed {seed}")
        logs.append(contents()["hands.csv"])
    names = ["hands.old-1.csv", "hands.old-2.csv", "hands.csv"]
    assert contents() == dict(zip(names, logs, strict=True))


@pytest.mark.parametrize("line", ["deal --rounds 10 --seed 1", "solve --method exact --no-check"])
def test_the_same_result_again_keeps_no_copy(bjlab, line):
    bjlab(line)
    (name,) = contents()
    assert bjlab(line).err == f"Wrote {name}\n"
    assert list(contents()) == [name]


def test_a_link_with_a_default_name_leaves_its_file_alone(bjlab):
    Path("engine.csv").write_text("mine")
    with suppress(OSError):
        Path("hands.csv").symlink_to("engine.csv")
    if not Path("hands.csv").is_symlink():  # Wine makes none, and reports no error.
        pytest.skip("this user may not make links")
    assert bjlab("deal --rounds 10").code == 0
    assert contents()["engine.csv"] == contents()["hands.old-1.csv"] == b"mine"


@pytest.mark.usefixtures("_no_room_for_the_first_file")
def test_a_default_output_that_fails_moves_nothing(bjlab):
    Path("hands.csv").write_text("mine")
    assert bjlab("deal --rounds 10").code == 2
    assert contents() == {"hands.csv": b"mine"}


def test_a_default_output_that_is_opened_during_the_work_loses_neither_file(bjlab, monkeypatch):
    Path("hands.csv").write_text("mine")
    monkeypatch.setattr(Path, "replace", _denied)
    outcome = bjlab("deal --rounds 10")
    (new,) = contents().keys() - {"hands.csv"}
    assert outcome.code == 2 and new in outcome.err and contents()["hands.csv"] == b"mine"


def test_a_file_that_the_user_names_is_replaced_and_the_message_says_so(bjlab):
    Path("hands.csv").write_text("mine")
    assert bjlab("deal --rounds 10 --seed 1 -o hands.csv").err.endswith("Replaced hands.csv\n")
    assert list(contents()) == ["hands.csv"] and contents()["hands.csv"].startswith(b"shoe,")
    for verb in ("Wrote", "Replaced"):
        assert bjlab("audit hands.csv --faults faults.csv").err.endswith(f"{verb} faults.csv\n")


def test_a_file_that_is_named_twice_is_written_once(bjlab):
    assert bjlab("show -o a.csv -o a.csv", STORED / "table.nc").err == "Wrote a.csv\n"
