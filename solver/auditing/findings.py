"""The faults of one kind: how many, the first, and what they all have in common."""

from collections.abc import Callable
from typing import NamedTuple

from ...tables.auditing.log import Rounds
from ...tables.auditing.log_fields import INSURE, NAMED, NEXT_HAND
from ...tables.game.cards import ACE, RANK_NAMES, Cards, total_of
from .player import Fault

_EXAMPLES = 50
_FEWEST_TO_SHARE = 5  # Fewer faults have much in common by chance.
_MOST_SAID = 2


class Round(NamedTuple):
    dealer: Cards
    hands: tuple[Cards, ...]
    letters: str  # Of all its logged actions
    bet: float


Trait = Callable[[Round], str | None]  # What can be said of a round, to follow "all 285"


def _is_21_in_two(cards: Cards) -> bool:
    return len(cards) == 2 and total_of(cards).points == 21


def _has_natural(each: Round) -> bool:
    return len(each.hands) == 1 and _is_21_in_two(each.hands[0])


def _ties(each: Round) -> bool:
    points = total_of(each.dealer).points
    return points <= 21 and any(total_of(hand).points == points for hand in each.hands)


def _if(words: str, holds: Callable[[Round], object]) -> Trait:
    return lambda each: words if holds(each) else None


def _bet(each: Round) -> str:
    return f"rounds bet {each.bet:,.10g}"


# By subject. Of each, only the first trait that all the faults share is said.
_TRAITS: tuple[tuple[Trait, ...], ...] = (
    (
        _if("rounds are insured", lambda each: INSURE in each.letters),
        _if("player's hands are naturals", _has_natural),
        _if("rounds are surrendered", lambda each: "R" in each.letters),
        lambda each: f"rounds split {RANK_NAMES[each.hands[0][0]]}s" if each.hands[1:] else None,
        _if("rounds have a split", lambda each: each.hands[1:]),
        _if("rounds have a double", lambda each: "D" in each.letters),
        _if("rounds have a tie", _ties),
        _if("rounds have a hand that bust", lambda each: any(total_of(h).bust for h in each.hands)),
        lambda each: f"player's hands end on {total_of(each.hands[0]).points}",
        _if("player's hands hold an ace", lambda each: any(ACE in hand for hand in each.hands)),
    ),
    (
        _if("dealer's hands are naturals", lambda each: _is_21_in_two(each.dealer)),
        lambda each: f"upcards are {RANK_NAMES[each.dealer[0]]}",
        _if("dealer's hands hold an ace", lambda each: ACE in each.dealer),
    ),
    (
        lambda each: f"dealer's hands end on {total_of(each.dealer).points}",
        _if("dealer's hands bust", lambda each: total_of(each.dealer).bust),
    ),
    (_bet,),
)


class Finding:
    def __init__(self, rounds: Rounds, place: int, fault: Fault) -> None:
        """From the first of them, which is still to be added."""
        self.line, self.reason = rounds.line[place], f"{show_round(rounds, place)}: {fault.reason}"
        self.count = 0
        self.examples: list[tuple] = []  # Rows of `Rounds`
        first = _round(rounds, place)
        self._shared = {trait: said for own in _TRAITS for trait in own if (said := trait(first))}

    def add(self, rounds: Rounds, place: int) -> None:
        self.count += 1
        if self.count <= _EXAMPLES:
            self.examples.append(tuple(column[place] for column in rounds))
        if self._shared:
            each = _round(rounds, place)
            self._shared = {t: said for t, said in self._shared.items() if t(each) == said}

    def in_common(self, *, bets_vary: bool) -> str:
        """As in `all 285 dealer's hands hold an ace`, or nothing."""
        if self.count < _FEWEST_TO_SHARE:
            return ""
        shared = {t: said for t, said in self._shared.items() if bets_vary or t is not _bet}
        firsts = (next(filter(None, map(shared.get, own)), None) for own in _TRAITS)
        said = [f"all {self.count:,} {words}" for words in firsts if words]
        return ", and ".join(said[:_MOST_SAID])


def show_round(rounds: Rounds, place: int) -> str:
    """As in `8,3,K | 8,10 (PD|S) against Q,6,A`, and with suits if the log has them."""
    hands = " | ".join(map(_shown, rounds.named_hands[place].split(NEXT_HAND)))
    actions = rounds.actions[place] or ()
    acted = f" ({'|'.join(actions)})" if any(actions) else ""
    return f"{hands}{acted} against {_shown(rounds.named_dealer[place])}"


def _shown(named: bytes) -> str:
    cards = [NAMED[card] for card in named]
    return ",".join(card.in_letters if card.suit else card.face for card in cards)


def _round(rounds: Rounds, place: int) -> Round:
    letters = "".join(rounds.actions[place] or ())
    return Round(rounds.dealer[place], rounds.hands[place], letters, rounds.bet[place])
