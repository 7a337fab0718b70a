"""The benchmark's refusals. The docs' own line runs it whole."""

import sys

from bjlab.scripts import benchmark
from bjlab.scripts.app import BAD_INPUT, run


def test_a_program_that_fails_and_an_option_with_no_effect_are_named(capsys):
    assert run(["--against", sys.executable, "--rounds", "1e4"], benchmark.command) == BAD_INPUT
    said = capsys.readouterr().err
    assert "rounds has no effect" in said
    assert f"{sys.executable} deal" in said and "can't open file" in said
