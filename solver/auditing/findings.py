"""The faults of one kind: how many, the first, and what they all have in common."""

from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

from ...tables.auditing.log import INSURE, NAMED, NEXT_HAND, Rounds
from ...tables.game.cards import ACE, RANK_NAMES, Cards, total_of
from .player import Fault

_EXAMPLES_KEPT = 50
_FEWEST_TO_SHARE = 5  # Fewer faults have much in common by chance.
_MOST_TRAITS_STATED = 2


class Round(NamedTuple):
    """As much of a faulty round as its traits depend on."""

    dealer: Cards
    hands: tuple[Cards, ...]
    letters: str  # Of all its logged actions
    bet: float


# What can be said of a round, if anything. Its words follow a count: "all 285 rounds have a split".
Trait = Callable[[Round], str | None]


def _is_21_in_two(cards: Cards) -> bool:
    return len(cards) == 2 and total_of(cards).points == 21


def _has_natural(deal: Round) -> bool:
    return len(deal.hands) == 1 and _is_21_in_two(deal.hands[0])


def _is_split(deal: Round) -> bool:
    return len(deal.hands) > 1


def _ties(deal: Round) -> bool:
    points = total_of(deal.dealer).points
    return points <= 21 and any(total_of(hand).points == points for hand in deal.hands)


def _trait(words: str, holds: Callable[[Round], bool]) -> Trait:
    return lambda deal: words if holds(deal) else None


def _bet_trait(deal: Round) -> str:
    return f"rounds bet {deal.bet:,.10g}"


# By subject. Of each, only the first trait that all the faults share is stated.
_TRAITS: tuple[tuple[Trait, ...], ...] = (
    (
        _trait("rounds are insured", lambda deal: INSURE in deal.letters),
        _trait("player's hands are naturals", _has_natural),
        _trait("rounds are surrendered", lambda deal: "R" in deal.letters),
        lambda deal: f"rounds split {RANK_NAMES[deal.hands[0][0]]}s" if _is_split(deal) else None,
        _trait("rounds have a split", _is_split),
        _trait("rounds have a double", lambda deal: "D" in deal.letters),
        _trait("rounds have a tie", _ties),
        _trait(
            "rounds have a hand that bust", lambda deal: any(total_of(h).bust for h in deal.hands)
        ),
        lambda deal: f"player's hands end on {total_of(deal.hands[0]).points}",
        _trait("player's hands hold an ace", lambda deal: any(ACE in hand for hand in deal.hands)),
    ),
    (
        _trait("dealer's hands are naturals", lambda deal: _is_21_in_two(deal.dealer)),
        lambda deal: f"upcards are {RANK_NAMES[deal.dealer[0]]}",
        _trait("dealer's hands hold an ace", lambda deal: ACE in deal.dealer),
    ),
    (
        lambda deal: f"dealer's hands end on {total_of(deal.dealer).points}",
        _trait("dealer's hands bust", lambda deal: total_of(deal.dealer).bust),
    ),
    (_bet_trait,),
)


class Finding:
    """The faults of one kind: how many, the first, and the traits that they all share."""

    def __init__(self, rounds: Rounds, row: int, fault: Fault) -> None:
        """Start from the first fault, which must still be added."""
        self.line = rounds.line[row]
        self.reason = f"{show_round(rounds, row)}: {fault.reason}"
        self.count = 0
        self.examples: list[tuple] = []  # Rows of `Rounds`
        first = _round_at(rounds, row)
        self._shared = {trait: words for trait in chain(*_TRAITS) if (words := trait(first))}

    def add(self, rounds: Rounds, row: int) -> None:
        self.count += 1
        if self.count <= _EXAMPLES_KEPT:
            self.examples.append(tuple(column[row] for column in rounds))
        if self._shared:
            deal = _round_at(rounds, row)
            shared = self._shared.items()
            self._shared = {trait: words for trait, words in shared if trait(deal) == words}

    def in_common(self, *, bets_vary: bool) -> str:
        """State what the faults share, if anything, as in `all 285 dealer's hands hold an ace`."""
        if self.count < _FEWEST_TO_SHARE:
            return ""
        statements = []
        for traits in _TRAITS:
            trait = next((trait for trait in traits if trait in self._shared), None)
            if trait and (bets_vary or trait is not _bet_trait):
                statements.append(f"all {self.count:,} {self._shared[trait]}")
        return ", and ".join(statements[:_MOST_TRAITS_STATED])


def show_round(rounds: Rounds, row: int) -> str:
    """Spell a round as `8,3,K | 8,10 (PD|S) against Q,6,A`, with suits if the log has them."""
    hands = " | ".join(map(_show_hand, rounds.named_hands[row].split(NEXT_HAND)))
    actions = rounds.actions[row] or ()
    letters = f" ({'|'.join(actions)})" if any(actions) else ""
    return f"{hands}{letters} against {_show_hand(rounds.named_dealer[row])}"


def _show_hand(named: bytes) -> str:
    cards = [NAMED[card] for card in named]
    return ",".join(card.in_letters if card.suit else card.face for card in cards)


def _round_at(rounds: Rounds, row: int) -> Round:
    letters = "".join(rounds.actions[row] or ())
    return Round(rounds.dealer[row], rounds.hands[row], letters, rounds.bet[row])
