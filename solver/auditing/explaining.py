"""The one change, to a rule or to how money is paid, under which a log would have no fault."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from ...tables.auditing.log import Rounds
from ...tables.auditing.record_batches import coded
from ...tables.errors import InputError
from ...tables.game.dealer import is_natural
from ...tables.game.fields import DECLARED
from ...tables.game.rules import Rules
from ...tables.game.states import states_of
from .findings import Finding
from .payouts import Paying
from .player import Breach
from .replay import Referee
from .tally import Tally

_Change = tuple[dict[str, Any], str]  # New values of fields, and what the log then shows
_Cause = tuple[Rules, Paying, str]  # A game, a way of paying, and both in words
_Reader = Callable[[], Iterable[Rounds]]

_DECKS = (2, 4, 6, 8, math.inf)
_CHIPS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 5)
_USUAL_DENOMINATORS = (1, 2, 5)  # Tables post odds such as 1:1, 3:2 and 6:5, and never 37:25.
_NO_PEEK = "the dealer never peeked, and a natural took"


def explain(tally: Tally, read_again: _Reader) -> str:
    """Name the change that leaves no fault, or return nothing if no one change is enough.

    A change is tried on a few faulty rounds, and if it mends those, on the whole log.
    """
    examples = _examples(tally.findings.values())
    for rules, paying, explanation in _causes(tally, examples, read_again):
        mends = not Referee(rules, states_of(rules), paying).replay(examples).faults
        if mends and _is_faultless(rules, paying, read_again()):
            return explanation
    return ""


def _examples(findings: Iterable[Finding]) -> Rounds:
    lines, *columns = zip(*(row for finding in findings for row in finding.examples), strict=True)
    return Rounds(lines, *map(coded, columns))


def _causes(tally: Tally, examples: Rounds, read_again: _Reader) -> Iterator[_Cause]:
    """Yield each change that could explain the faults, the likeliest first."""
    rules = tally.rules
    if Breach.OVERDEALT in tally.findings:  # No rule of play mends that.
        yield from _apply(tally, _larger_shoes(rules))
        return
    if Breach.MISMATCH in tally.findings:  # Nor a round that contradicts itself
        return
    pays = _payout_seen(rules, examples)
    if pays is not None and pays.denominator in _USUAL_DENOMINATORS:
        yield from _apply(tally, [_naturals_paid(pays)])
    whole_chips = other_chips = ()  # Those that every net is a multiple of, and the rest
    if Breach.PAYOUT in tally.findings:  # With no actions, a mispaid surrender is another fault.
        yield from _stakes_included(rules)
        first_batch = next(iter(read_again()))
        nets = np.array(first_batch.net.values)
        whole_chips = [chip for chip in _CHIPS if not np.any(np.round(nets / chip, 6) % 1)]
        other_chips = [chip for chip in _CHIPS if chip not in whole_chips]
    yield from _roundings(rules, whole_chips)
    yield from _apply(tally, _rules_of_play(tally))
    yield from _roundings(rules, other_chips)  # Unlikely, where the log pays parts of the chip
    if pays is not None and pays.denominator not in _USUAL_DENOMINATORS:
        yield from _apply(tally, [_naturals_paid(pays)])


def _stakes_included(rules: Rules) -> Iterator[_Cause]:
    for part in ("the stake", "the initial bet"):
        explanation = f"the net includes {part}. Take it off, so that a push is 0"
        yield rules, Paying(includes=part), explanation


def _roundings(rules: Rules, chips: Sequence[float]) -> Iterator[_Cause]:
    for only_down, rounded in ((True, "rounded down"), (False, "rounded")):
        for chip in chips:
            words = f"payouts were {rounded} to a chip of {chip}, which --round-to {chip} allows"
            yield rules, Paying(chip, only_down), words


def _rules_of_play(tally: Tally) -> Iterator[_Change]:
    for name, rule in DECLARED.items():
        for value, wording in rule.values.items():
            if wording.logged:
                yield {name: value}, wording.logged
    if Breach.PEEK in tally.findings:
        yield {"peek": False, "natural_takes": "original"}, f"{_NO_PEEK} only the original bet"


def _larger_shoes(rules: Rules) -> Iterator[_Change]:
    if rules.spanish_deck:
        yield {"spanish_deck": False}, "the decks held their ten-spots"
    for decks in _DECKS:
        if decks > (rules.decks or 0):
            shoe = f"a shoe of {decks} decks" if decks < math.inf else "a shoe that never runs out"
            yield {"decks": decks}, f"the cards fit {shoe}"


def _payout_seen(rules: Rules, examples: Rounds) -> Fraction | None:
    """Return the payout that the first faulty natural got, if there is one."""
    for hands, net, bet in zip(examples.hands, examples.net, examples.bet, strict=True):
        if len(hands) == 1 and is_natural(rules, hands[0]) and bet and net > 0:
            return Fraction(net / bet).limit_denominator(100)
    return None


def _naturals_paid(pays: Fraction) -> _Change:
    return {"blackjack_pays": pays}, f"every natural was paid {pays.numerator}:{pays.denominator}"


def _apply(tally: Tally, changes: Iterable[_Change]) -> Iterator[_Cause]:
    """Apply each change to the rules, and yield those that make another playable game."""
    for fields, explanation in changes:
        with suppress(InputError):
            if (other := tally.rules.replace(**fields)) != tally.rules:
                yield other, tally.paying, f"{explanation}, as in {other}"


def _is_faultless(rules: Rules, paying: Paying, log: Iterable[Rounds]) -> bool:
    return not any(map(Tally(rules, paying).add, log))
