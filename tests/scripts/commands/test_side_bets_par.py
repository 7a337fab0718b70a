import shlex

import pytest

from bjlab.solver.side_bets import par_sheet as checking
from bjlab.tables import load


def test_json_agrees_with_edge_and_side(bjlab):
    par = bjlab("par --decks 6 --side perfect-pairs=30,10,11:2 --rounds 1e4 --seed 1 --json").json
    edge, side = (
        bjlab("edge --decks 6 --json").json,
        bjlab("side perfect-pairs --pays 30,10,5.5 --decks 6 --json").json,
    )
    assert par["passed"] is True and par["variance_stderr"] > 0
    assert sum(float(net) * p for net, p in par["payoffs"].items()) == pytest.approx(edge["ev"])
    assert par["payoffs_stderr"].keys() == par["payoffs"].keys()
    assert par["returns"][0].items() <= edge.items() and par["side_bets"][0].items() <= side.items()
    assert [(e["rule"], e["value"], e["instead_of"]) for e in par["effects"]] == [("decks", 6, 2)]


def test_the_printed_command_makes_the_same_sheet(bjlab):
    first = bjlab("par --strategy stand-at-17 --side over-13=1.1 --rounds 1e4 -o first.nc")
    *lines, command = first.out.splitlines()
    assert max(map(len, lines)) <= 80
    again = bjlab("", *shlex.split(command)[1:], "-o", "again.nc")
    assert again.out == first.out and load("again.nc").identical(load("first.nc"))


def test_a_failed_check_is_the_exit_code(bjlab, monkeypatch):
    monkeypatch.setattr(checking, "t_score", lambda *_: 0.001)
    outcome = bjlab("par --rounds 1e4 --seed 1")
    assert outcome.code == 1 and "Check FAILED" in outcome.out and "NO" in outcome.out.split()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--side pairs", "no side bet 'pairs'"),
        ("--side 21+3=9", "takes 5 pays"),
        ("--side 21+3 --shoe 8,8,8,8,8,8,8,8,8,32", "suit"),
        ("--rounds 10", "rounds"),
        ("-o par.png", ".nc .md .pdf .xlsx"),
    ],
)
def test_bad_input_is_refused(bjlab, options, cause):
    assert bjlab(f"par {options}").refused(cause)


def test_json_has_the_default_games_variants(bjlab):
    variant = bjlab("par --rounds 1e4 --seed 1 --json").json["variants"][0]
    assert variant["ev"] == pytest.approx(bjlab("edge --json --rules", variant["game"]).json["ev"])
