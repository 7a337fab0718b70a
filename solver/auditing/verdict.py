"""An audit of a log: were the rules kept, were the cards fair, and what did mistakes cost?"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from ...sim.auditing.ranks import new_ledger
from ...sim.runtime.batches import Progress
from ...tables import Rules
from ...tables.auditing.kinds import AUDIT, MEASURES, ROLES
from ...tables.auditing.log import Log, Rounds, can_be_read_again, is_file_of, read_log
from ...tables.auditing.writing import Columns, ensure_log_writable, write_logs
from ...tables.errors import InputError, number, switch, whole_number
from ...tables.files import PathLike, checked_path
from ...tables.game.hole_groups import HIDDEN
from ...tables.game.rules import checked_rules
from ...tables.lazy import xr
from .explaining import explain
from .fairness import FALSE_ALARMS, Pattern, judge_roles
from .findings import show_round
from .layouts import refuse_other_layouts
from .payouts import Paying
from .tally import Faults, Tally

_MOST_COST = 100
_MOST_ROUNDS = 10**15
_CHIPS = (1e-9, 1e9)  # The least and the most


def audit(
    log: Log,
    rules: Rules | str | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    max_cost: float | None = None,
    min_rounds: int | None = None,
    round_to: float | None = None,
    stacked: bool = False,
    faults: PathLike | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """Test whether a log of play kept the rules and had fair cards, and price its mistakes.

    An honest log fails less than once in 1,000.

    Args:
        log: A DataFrame, a list of dicts, or a file of CSV or JSON Lines, which may be gzipped.
            `"-"` is the standard input. Each row is a round, with `dealer`, `hands` and `net`,
            and perhaps `actions`, `bet` and `shoe`.
        rules: The game that it claims to be, or its shorthand. None is the default two-deck game.
        columns: The log's own names for columns, as in `{"net": "profit"}`. In JSON or dicts, a
            name may be a path, as in `"final.dealer"`. `"card1+card2"` joins columns of cards.
        max_cost: Fail if mistakes cost more than this share of the money bet. None never does.
        min_rounds: Fail if the log has fewer rounds.
        round_to: Allow payouts that are rounded, up or down, to this chip, such as 0.01 or 1.
        stacked: The cards were chosen, as for test vectors, so do not test whether they were fair.
        faults: A `.csv` or `.jsonl` file to write, with the line and reason of every fault.
        progress: Called with the share of the log that has been read.

    Returns:
        A dataset that is true only if the audit `passed`. It has each kind of `fault`, the tests of
        the cards by `role` and `measure` and by `pattern`, and each `mistake`, with
        `net = edge - cost + luck`. Printed, one that failed starts with its report.

    Raises:
        InputError: If the log is empty, a row cannot be read, or its rows are not rounds. The
            message gives the line. A DataFrame's rows are numbered from 2, as the lines of its
            CSV would be, and a list's from 1.

    Example:
        >>> from bjlab import Rules, audit
        >>> log = [{"dealer": "9 K", "hands": "A K", "actions": "", "net": 1.2}]
        >>> bool(audit(log)), bool(audit(log, Rules(blackjack_pays="6:5")))
        (False, True)
    """
    rules = checked_rules(rules)
    max_cost = None if max_cost is None else number("the most cost", max_cost, 0, _MOST_COST)
    if min_rounds is not None:
        min_rounds = whole_number("the fewest rounds", min_rounds, 1, _MOST_ROUNDS)
    round_to = None if round_to is None else number("the chip to round to", round_to, *_CHIPS)
    if faults is not None and is_file_of(log, faults):
        raise InputError(f"{faults} is the log itself: name another file for its faults")

    stacked = switch("stacked", stacked)
    sees_hole_card = rules.hole_card != HIDDEN
    read = partial(
        read_log, log, columns, progress, needs_hole_card=sees_hole_card, stacked=stacked
    )
    tally = Tally(rules, Paying(round_to))
    first_faulty = _tally_all(tally, read(), faults, stacked=stacked)
    explanation = ""
    if first_faulty and can_be_read_again(log):
        explanation = explain(tally, read)
    elif first_faulty:
        explanation = _explain_pipe(tally, first_faulty)

    data = (
        _fault_variables(tally) | _card_variables(tally, stacked=stacked) | _play_variables(tally)
    )
    answers = {
        "rules_kept": not tally.findings,
        "cards_fair": min([data["p_value"].min(), *data["pattern_p_value"]]) >= FALSE_ALARMS,
        "cost_allowed": max_cost is None or data["cost"] <= max_cost * tally.bet,
        "enough_rounds": min_rounds is None or tally.rounds >= min_rounds,
    }
    return AUDIT.build(
        rules,
        data | answers | {"passed": all(answers.values()), "explanation": explanation},
        coords={"role": list(ROLES), "measure": list(MEASURES)},
        false_alarms=FALSE_ALARMS,
        max_cost=max_cost,
        min_rounds=min_rounds,
        round_to=round_to,
        stacked=stacked or None,
    )


def _tally_all(
    tally: Tally, log: Iterable[Rounds], path: PathLike | None, *, stacked: bool
) -> Rounds | None:
    """Tally a log, write its faults to any `path`, and return the first batch that has one."""
    paths = [] if path is None else [checked_path(path)]
    for output in paths:
        ensure_log_writable(output)
    first_faulty = None

    def faults_by_batch() -> Iterator[Columns]:
        nonlocal first_faulty
        for batch, rounds in enumerate(log):
            is_first = batch == 0
            faults = tally.add(rounds)
            if is_first:
                refuse_other_layouts(rounds, faults, stacked=stacked)
            if faults and not first_faulty:
                first_faulty = rounds
            if paths and (faults or is_first):  # A file with no faults still has its header.
                yield _fault_rows(rounds, faults)

    failures = write_logs(faults_by_batch(), paths)  # With no paths, it still runs the batches.
    if failures:
        raise InputError(failures[paths[0]])
    return first_faulty


def _fault_rows(rounds: Rounds, faults: Faults) -> Columns:
    return {
        "line": [rounds.line[row] for row, _ in faults],
        "kind": [fault.kind.value for _, fault in faults],
        "round": [show_round(rounds, row) for row, _ in faults],
        "reason": [fault.reason for _, fault in faults],
    }


def _explain_pipe(tally: Tally, kept: Rounds) -> str:
    """Explain the faults of a pipe, of which only the batch that was kept can be read again."""
    explanation = explain(tally, lambda: [kept])
    if explanation and len(kept.line) < tally.rounds:
        lines = f"lines {kept.line[0]} to {kept.line[-1]}"
        return f"{explanation} (tried only on {lines}, since a pipe is read once)"
    return explanation


def _fault_variables(tally: Tally) -> dict[str, Any]:
    findings = tally.findings.values()
    return {
        "fault_kind": [kind.value for kind in tally.findings],
        "fault_count": [finding.count for finding in findings],
        "fault_line": [finding.line for finding in findings],
        "fault_reason": [finding.reason for finding in findings],
        "fault_shared": [finding.in_common(bets_vary=tally.bets.vary) for finding in findings],
    }


def _card_variables(tally: Tally, *, stacked: bool) -> dict[str, Any]:
    """Test the cards. If they were stacked, the tests have no cards in them."""
    ledger = new_ledger() if stacked else tally.ledger
    patterns = [] if stacked else tally.patterns()
    by_pattern = {
        f"pattern_{name}": [getattr(test, name) for test in patterns] for name in Pattern._fields
    }
    return judge_roles(ledger.sums) | by_pattern


def _play_variables(tally: Tally) -> dict[str, Any]:
    mistakes = tally.mistakes.costliest_first()
    edge = tally.values.edge * tally.bet
    cost = sum(money for _, _, money in mistakes)
    return {
        "rounds": tally.rounds,
        "inferred_rounds": tally.inferred,
        "unpriced_rounds": tally.unpriced,
        "bet": tally.bet,
        "net": tally.net,
        "edge": edge,
        "cost": cost,
        "luck": tally.net - edge + cost,
        "situation": [mistake.situation for mistake, _, _ in mistakes],
        "chosen": [mistake.chosen for mistake, _, _ in mistakes],
        "best": [mistake.best for mistake, _, _ in mistakes],
        "mistake_count": [times for _, times, _ in mistakes],
        "mistake_cost": [money for _, _, money in mistakes],
    }
