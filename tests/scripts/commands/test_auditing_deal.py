"""`deal` to the standard output, and what it says of stacked cards."""

import io
import sys
from pathlib import Path

import pandas as pd
import pytest

from bjlab.solver import deal
from bjlab.tables.auditing.writing import STANDARD_OUTPUT, write_logs


def test_the_standard_output_holds_the_log_and_nothing_else(bjlab):
    outcome = bjlab("deal --rounds 300 --seed 7 --suits -o - -o also.csv")
    log = pd.read_csv(io.StringIO(outcome.out), keep_default_na=False)
    assert log.equals(deal(rounds=300, suits=True, seed=7))
    assert "seed 7" in outcome.err
    assert [path.read_bytes().decode() for path in Path().iterdir()] == [outcome.out]
    assert bjlab("deal -o - --json").refused("give one of them")


def test_a_reader_that_has_left_ends_the_deal_unless_a_file_is_still_wanted(tmp_path, monkeypatch):
    class Gone(io.BytesIO):
        def write(self, content):
            raise BrokenPipeError

    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(Gone()))
    parts = [deal(rounds=10, seed=1)] * 2
    assert write_logs(parts, [STANDARD_OUTPUT, tmp_path / "log.csv"]) == {}
    assert len(pd.read_csv(tmp_path / "log.csv")) == 20
    with pytest.raises(BrokenPipeError):
        write_logs(parts, [STANDARD_OUTPUT])


def test_stacked_cards_are_said_to_be_so(bjlab):
    outcome = bjlab("deal --cover --rules classroom --json --seed 1")
    assert (outcome.json["rounds"], outcome.json["seed"]) == (len(pd.read_csv("hands.csv")), None)
    assert "no fair deal" in outcome.err and "--stacked" in outcome.err
    assert "seed has no effect" in outcome.err
