"""Each value of each field of `Rules`, everywhere that rules go. A new rule needs nothing here."""

import math
import re
from itertools import product
from pathlib import Path
from typing import get_args, get_type_hints

import pandas as pd
import pytest

from bjlab.solver import audit, check, deal, grade, solve
from bjlab.tables import Chart, Rules, export, load, read_chart, rules_of, save
from bjlab.tables.game.actions import DRAWS, LETTERS, Action
from bjlab.tables.game.cards import ACE, TEN, parse_cards, show_cards
from bjlab.tables.game.definition import Hand, actions, step
from bjlab.tables.game.fields import DECLARED
from bjlab.tables.game.rules import rules_in_words
from support.slow import slow

RULES_PAGE = (Path(__file__).parents[1] / "docs/rules.md").read_text("utf-8")
# For the fields whose values are too many to declare
SAMPLES = {
    "decks": [math.inf, 1],
    "shoe": [(9, 8, 7, 6, 5, 4, 5, 6, 7, 30)],
    "blackjack_pays": [1.2],
}
OTHER_VALUES = {
    name: [value for value in rule.values if value != rule.default] or SAMPLES[name]
    for name, rule in DECLARED.items()
}
OTHER_VALUES["hole_card"].insert(0, "A-3,4-9,T")


def game(name, value):
    """What a natural takes matters only where no peek finds it."""
    return Rules(**{"peek": name != "natural_takes", name: value})


def option(name, value):
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return f"--{flag}" if value else f"--no-{flag}"
    return f"--{flag} {','.join(map(str, value)) if isinstance(value, tuple) else value}"


def each_value(*, slow_but_one=False):
    """The last value of a rule is the furthest from the usual game."""
    cases = [
        slow(name, value) if slow_but_one and value != values[-1] else (name, value)
        for name, values in OTHER_VALUES.items()
        for value in values
    ]
    return pytest.mark.parametrize(("name", "value"), cases)


@each_value()
def test_its_shorthand_and_words_read_back_and_its_caption_differs(name, value):
    rules = game(name, value)
    assert Rules(str(rules)) == Rules(", ".join(rules_in_words(rules))) == rules
    assert rules_in_words(rules) != rules_in_words(game(name, DECLARED[name].default))


@each_value(slow_but_one=True)
def test_its_option_gives_a_table_that_is_stored_exported_and_checked(name, value, bjlab):
    rules = game(name, value)
    options = " ".join({option("peek", rules.peek), option(name, value)})
    assert bjlab(f"solve --method exact --no-check {options} -o t.nc").code == 0
    table = load("t.nc")
    assert rules_of(table) == rules
    assert check(table, rounds=2e4, seed=1, jobs=1)
    export(table, "chart.csv")
    assert grade(read_chart("chart.csv", rules), rules).cost == pytest.approx(0, abs=1e-12)


@each_value(slow_but_one=True)
def test_what_is_dealt_under_it_passes_its_audit(name, value):
    rules = game(name, value)
    assert audit(deal(rules, rounds=500, seed=1), rules)


def every_action(rules, hand, upcard, letters=""):
    """The cards and letters of each legal play, and of each that ends in one illegal action."""
    for action in (Action.STAND, *DRAWS, Action.SURRENDER):
        is_legal, played = action in actions(rules, hand, upcard), letters + LETTERS[action]
        after = step(rules, hand, action, ACE if action in DRAWS else None)
        if is_legal and action in DRAWS:
            yield from every_action(rules, after, upcard, played)
        else:
            yield after.cards, played, is_legal


@each_value(slow_but_one=True)
def test_its_audit_finds_just_the_actions_that_it_forbids(name, value, tmp_path, monkeypatch):
    monkeypatch.setattr("bjlab.solver.auditing.verdict.explain", lambda *_: "")
    rules, rows = game(name, value), []
    for upcard, start, hands in product((ACE, TEN), ("6 5", "A 8", "5 4", "K 6"), (1, 2)):
        hand = Hand(parse_cards(start), hands)
        second_hand = f"|{start}" if hand.is_split else ""
        for cards, letters, is_legal in every_action(rules, hand, upcard):
            is_legal &= hands <= rules.split_hands
            rows.append(
                (show_cards((upcard,)) + " 9", show_cards(cards) + second_hand, letters, is_legal)
            )
    rows.append(("K 9", "|".join(["8 K"] * (rules.split_hands + 1)), "P", False))
    log = pd.DataFrame(rows, columns=["dealer", "hands", "actions", "is_legal"]).assign(net=0)
    audit(log, rules, stacked=True, faults=tmp_path / "faults.csv")
    faults = pd.read_csv(tmp_path / "faults.csv").query("kind == 'illegal action'")
    planted = log.index[~log.is_legal] + 2
    assert len(planted) and faults.line.tolist() == planted.tolist()


@pytest.mark.slow
@each_value()
def test_its_simulated_table_passes_the_check_and_prints(name, value, tmp_path):
    table = solve(game(name, value), precision=0.01, tolerance=0.01, seed=1)
    save(table, tmp_path / "t.nc")
    assert check(load(tmp_path / "t.nc"), rounds=1e6, seed=1)
    for suffix in ("xlsx", "md"):
        export(table, tmp_path / f"t.{suffix}")
        read = read_chart(tmp_path / f"t.{suffix}", rules_of(table))
        stored_ev = grade(Chart(table.play), rules_of(table)).ev
        assert grade(read, rules_of(table)).ev == pytest.approx(stored_ev, abs=1e-12)


@pytest.mark.parametrize("name", DECLARED)
def test_the_docs_give_its_option_and_its_words(name):
    rule, flag = DECLARED[name], name.replace("_", "-")
    (row,) = re.findall(rf"^\| `--(?:no-)?{flag}[ `].*", RULES_PAGE, re.MULTILINE)
    named = [rule.example] if rule.numbers else OTHER_VALUES[name] if rule.values else []
    words = [word for value in named for word in rule.wording_of(value).words.split()[:1]]
    assert [word for word in words if not re.search(f"`{word}[` ]", row)] == []


def test_a_fields_type_lists_the_values_that_it_declares():
    hints = get_type_hints(Rules)
    choices = {name: rule for name, rule in DECLARED.items() if isinstance(rule.default, str)}
    listed = {name: get_args(hints[name]) for name in choices if not choices[name].open_ended}
    assert listed == {name: tuple(choices[name].values) for name in listed}
