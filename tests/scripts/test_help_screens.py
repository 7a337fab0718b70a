import re

import pytest

from bjlab.scripts.app import _COMMANDS, _COUNT_COMMANDS
from bjlab.scripts.options import option_of
from bjlab.tables.game.fields import DECLARED
from support.slow import slow_but

COMMANDS = [command.name for group in _COMMANDS.values() for command in group]
COMMANDS += [f"count {command.name}" for command in _COUNT_COMMANDS]


@pytest.mark.parametrize("command", slow_but(["", *COMMANDS], "", "solve", "trip", "count indices"))
def test_help_fits_a_screen(bjlab, command):
    assert 5 < len(bjlab(f"{command} --help").out.splitlines()) <= 64


def test_help_names_each_rule_in_a_few_lines_and_rules_explains_it(bjlab):
    (panel,) = re.findall(r"[╭┌]─ Rules.*?[╰└]", bjlab("edge --help").out, re.DOTALL)
    assert panel.count("\n") <= 9
    rows = bjlab("rules").out.splitlines()
    for name, rule in DECLARED.items():
        assert option_of(name) in panel.split()
        assert any(row.startswith(f"{option_of(name)} ") and rule.help[:20] in row for row in rows)


def test_hand_prints_six_decimals_and_its_json_all_of_them(bjlab):
    ev = bjlab("hand 10,6 10 --json").json["values"]["hit"]
    assert ev != round(ev, 10)
    assert f" {ev:.6f} " in bjlab("hand 10,6 10").out
