"""The report of an audit, and its JSON."""

from __future__ import annotations

from typing import Any

from ..game.cards import RANK_NAMES
from ..lazy import xr
from ..registry import Views
from ..results.rows import records_as
from ..results.schema import rules_of
from ..write.labels import percent, rules_in_brief, short_percent
from ..write.report.document import Report
from ..write.report.parts import Block, Bullets, Facts, Grid, Heading, Number, Outcome, number
from .kinds import AUDIT, BIG_BETS, CLUMPS, PATTERNS, ROLES

Test = dict[str, Any]  # One test of the cards, as the JSON has it

# How long a list is, by how many of the questions got a no. A report then fits on a screen.
_LIST_LENGTHS = (3, 2, 1)
# These fail too when a rank does, so they are blamed only if they are further out than any rank.
_FOLLOW_THE_RANKS = (CLUMPS, BIG_BETS)
_ALL_CARDS = ROLES[-1]

# JSON keys, and the variables that they hold
_TEST = {name: name for name in ("cards", "observed", "expected", "allowed", "p_value")}
_PATTERN = {
    name: f"pattern_{name}"
    for name in ("kind", "name", "finding", "observed", "expected", "allowed", "p_value")
}
_FAULT = {name: f"fault_{name}" for name in ("kind", "count", "line", "reason", "shared")}
_MISTAKE = {
    "situation": "situation",
    "chosen": "chosen",
    "best": "best",
    "count": "mistake_count",
    "cost": "mistake_cost",
}


def _report(audit: xr.Dataset) -> Report:
    facts = {
        "Rules": rules_in_brief(rules_of(audit)),
        "Rounds": f"{audit.rounds.item():,}, betting {audit.bet.item():,.12g} in all",
    }
    failed_questions = (not audit.rules_kept) + (not audit.cards_fair)
    listed = _LIST_LENGTHS[failed_questions]
    blocks = [
        _outcome(audit),
        Facts(facts),
        *_rules_section(audit),
        *_cards_section(audit, listed),
        *_play_section(audit, listed),
    ]
    return Report("Audit of a log of play", blocks)


def _outcome(audit: xr.Dataset) -> Outcome:
    if audit.passed:
        if "stacked" in audit.attrs:
            cards = ""
        elif _is_too_short_for_cards(audit):
            cards = ", but the log is too short to say much of the cards"
        else:
            cards = ", and the cards look fair"
        return Outcome(True, "Audit passed.", f"The rules were kept{cards}.")
    reasons = []
    if not audit.rules_kept:
        reasons.append("The rules were broken.")
    if not audit.cards_fair:
        reasons.append("The cards were not fair.")
    if not audit.cost_allowed:
        reasons.append(f"Mistakes cost more than the {short_percent(audit.max_cost)} allowed.")
    if not audit.get("enough_rounds", True):
        reasons.append(
            f"Too few rounds: the log has {audit.rounds.item():,}, "
            f"and at least {audit.min_rounds:,} were asked for."
        )
    return Outcome(False, "Audit failed.", " ".join(reasons))


def _rules_section(audit: xr.Dataset) -> list[Block]:
    rounds = audit.rounds.item()
    statements = [_fault_in_words(fault) for fault in _faults(audit)]
    if explanation := audit.explanation.item():
        statements.append(f"One change explains them all: {explanation}.")
    if audit.rules_kept and "stacked" not in audit.attrs:
        statements.append(_what_faults_could_hide(rounds))
    if inferred := int(audit.get("inferred_rounds", 0)):
        subject = "The log has" if inferred == rounds else f"{inferred:,} of the rounds have"
        statements.append(
            f"{subject} no actions, so they were inferred. Not checked: that each was the one "
            "asked for, and a wrong net that a double, a surrender or insurance would make right."
        )
    heading = Heading(f"Were the rules kept? {'Yes' if audit.rules_kept else 'No'}.")
    return [heading, Bullets(statements)] if statements else [heading, "No round has a fault."]


def _fault_in_words(fault: dict[str, Any]) -> str:
    """Say how many rounds have one kind of fault, show the first, and add what they all share."""
    rounds = "1 round, at" if fault["count"] == 1 else f"{fault['count']:,} rounds, first at"
    words = f"{fault['kind'].capitalize()}: {rounds} line {fault['line']}. {fault['reason']}."
    if shared := fault.get("shared"):
        words += f" {shared[0].upper()}{shared[1:]}."
    return words


def _what_faults_could_hide(rounds: int) -> str:
    """Apply the rule of three: what happens 3 times in n rounds is met in 19 logs out of 20."""
    one_in = rounds // 3
    if one_in < 2:
        return "A log this short could hide almost any fault."
    return f"A fault rarer than 1 round in {one_in:,} could have gone unseen."


def _cards_section(audit: xr.Dataset, listed: int) -> list[Block]:
    question = "Were the cards fair?"
    if "stacked" in audit.attrs:
        return [Heading(f"{question} Not tested."), "They were stacked, and are no fair deal."]
    if audit.cards_fair:
        statements = [*_what_was_tested(audit), _what_bias_could_hide(audit)]
        return [Heading(f"{question} Yes, as far as these tests can tell."), Bullets(statements)]

    failed_roles = _failed(_role_tests(audit))
    failures = len(failed_roles) + len(_failed(_pattern_tests(audit)))
    count = f" {failures} tests failed, which --json lists." if failures > 1 else ""
    blocks: list[Block] = [Heading(f"{question} No.{count}")]
    if findings := _patterns_to_blame(audit):
        blocks.append(Bullets(findings))
    if failed_roles:
        rows = [_test_row(test) for test in failed_roles[:listed]]
        blocks.append(Grid(("Role", "Of", "Seen", "Expected"), rows, left=2))
    return blocks


def _what_was_tested(audit: xr.Dataset) -> list[str]:
    kinds = {test["kind"] for test in _pattern_tests(audit)}
    tested = ["ranks", "luck", "busts", *(kind for kind in PATTERNS if kind in kinds)]
    statements = [f"Tested: {', '.join(tested)}."]
    if untested := [kind for kind in PATTERNS if kind not in kinds]:
        statements.append(f"Not tested, with nothing to go on: {', '.join(untested)}.")
    return statements


def _is_too_short_for_cards(audit: xr.Dataset) -> bool:
    """Whether even a shoe with no tens would pass."""
    tens = audit.sel(role=_ALL_CARDS, measure="10")
    return bool(tens.allowed >= tens.expected)


def _what_bias_could_hide(audit: xr.Dataset) -> str:
    """Quote the bias that a test just allows, which it catches about half the time."""
    if _is_too_short_for_cards(audit):
        return "A log this short could not have shown even a shoe with no tens."
    tens = audit.sel(role=_ALL_CARDS, measure="10")
    luck = audit.sel(role=_ALL_CARDS, measure="luck")
    return (
        f"A log of this length would most likely miss a shortage of tens under "
        f"{(tens.allowed / tens.expected).item():.1%}, or cards that tilt a round by under "
        f"{(luck.allowed / audit.rounds).item():.1%} of a bet."
    )


def _patterns_to_blame(audit: xr.Dataset) -> list[str]:
    """For each kind of pattern that failed, state the test that is furthest out."""
    furthest_role = max(map(_miss, _role_tests(audit)))
    findings: dict[str, str] = {}
    for test in _failed(_pattern_tests(audit)):
        if test["kind"] not in _FOLLOW_THE_RANKS or _miss(test) > furthest_role:
            findings.setdefault(test["kind"], f"{test['kind'].capitalize()}: {test['finding']}.")
    return list(findings.values())


def _test_row(test: Test) -> tuple[str | Number, ...]:
    measure = f"rank {test['measure']}" if test["measure"] in RANK_NAMES else test["measure"]
    seen = Number(f"{test['observed']:z,.0f}", test["observed"])
    return test["role"], measure, seen, f"{test['expected']:z,.0f} ± {test['allowed']:,.0f}"


def _play_section(audit: xr.Dataset, listed: int) -> list[Block]:
    parts = {
        "Game's edge": audit.edge.item(),
        "Mistakes": -audit.cost.item(),
        "Luck" if audit.rules_kept else "Luck and faults": audit.luck.item(),
        "Net result": audit.net.item(),
    }
    shares = [money / (audit.bet.item() or 1) for money in parts.values()]
    rows = [
        ("Money", *(number(money, "+z,.2f") for money in parts.values())),
        ("Per bet", *(Number(percent(share), share) for share in shares)),
    ]
    blocks: list[Block] = [Heading("How well was it played?"), Grid(("", *parts), rows)]
    mistakes = [
        (situation, chosen, best, number(times, ","), number(cost, ",.2f"))
        for situation, chosen, best, times, cost in map(dict.values, records_as(audit, _MISTAKE))
    ]
    if mistakes:
        header = ("Costliest mistakes", "Played", "Best", "Times", "Cost")
        blocks.append(Grid(header, mistakes[:listed], left=3))
    if unpriced := int(audit.get("unpriced_rounds", 0)):
        blocks.append(
            f"Not priced, since the money does not show the play: {unpriced:,} of the rounds."
        )
    return blocks


def _json_fields(audit: xr.Dataset) -> dict[str, Any]:
    fields = {str(name): value.item() for name, value in audit.items() if not value.dims}
    fields |= {
        "faults": _faults(audit),
        "tests": _role_tests(audit),
        "patterns": _pattern_tests(audit),
        "mistakes": records_as(audit, _MISTAKE),
    }
    if "stacked" in audit.attrs:
        fields |= {"cards_fair": None, "tests": []}
    return fields


def _faults(audit: xr.Dataset) -> list[dict[str, Any]]:
    return records_as(audit, {key: name for key, name in _FAULT.items() if name in audit})


def _role_tests(audit: xr.Dataset) -> list[Test]:
    """List the test of each measure, in each role that a card can have."""
    by_test = audit[list(_TEST)].stack(test=("role", "measure"), create_index=False)
    tests = records_as(by_test, {"role": "role", "measure": "measure"} | _TEST)
    return _with_verdicts(tests, audit)


def _pattern_tests(audit: xr.Dataset) -> list[Test]:
    return _with_verdicts(records_as(audit, _PATTERN), audit) if "pattern_kind" in audit else []


def _with_verdicts(tests: list[Test], audit: xr.Dataset) -> list[Test]:
    return [test | {"passed": test["p_value"] >= audit.false_alarms} for test in tests]


def _failed(tests: list[Test]) -> list[Test]:
    """Return the tests that failed, the furthest out first."""
    return sorted((test for test in tests if not test["passed"]), key=_miss, reverse=True)


def _miss(test: Test) -> float:
    """Measure how far out a test is, as a multiple of what it allows."""
    allowed = test["allowed"] or 1e-9  # The test for repeated runs of cards allows none.
    return abs(test["observed"] - test["expected"]) / allowed


VIEWS = (Views(AUDIT, _report, _json_fields),)
