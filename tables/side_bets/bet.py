"""`SideBet`: the cards that a bet sees, the outcome that it names for them, and its pays."""

import dataclasses
import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from ..errors import InputError, number, of_kind, one_of
from ..game.cards import PIPS, Rank
from ..game.real_cards import Card

LOSES = "loses"
MAX_PAY = 10**9

# What a bet may see
PLAYER = "player"
UPCARD = "upcard"
THREE_CARDS = "player+upcard"
DEALERS_TWO = "dealer-two"
DEALERS_HAND = "dealer-hand"
_SEEN = re.compile(
    rf"{re.escape(THREE_CARDS)},|({PLAYER},)?({UPCARD},)?({DEALERS_TWO},|{DEALERS_HAND},)?"
)

Pays = str | Mapping[str, float] | Sequence[float] | np.ndarray


@dataclass(frozen=True)
class SideBet:
    """A wager on the cards alone, which `side_odds` values.

    A card has `face` ("2" to "10", "J", "Q", "K" or "A"), `suit` (one of "♠♥♦♣"), `is_red`, and
    `pips`, with an ace as 1. A hand is a tuple of cards from the lowest face to the ace, with
    `faces`, `pips`, `total`, `is_suited` and `is_natural`.

    Args:
        name: What results call it.
        sees: The arguments of `outcome`, with commas between, in this order: `player` (the first
            two cards), `upcard` (one card), and `dealer-two` or `dealer-hand`. That last is played
            out, and has pips but no faces or suits. `player+upcard` is one hand of three cards.
        outcome: A function of those that gives a name in `pays`, or None for a loss. The first
            paragraph of its docstring is printed as the terms of the bet.
        pays: The odds to 1 of each outcome, by name. 0 is a push.

    Raises:
        InputError: If it sees what no bet can, or a pay is not a number from -1 up.

    Example:
        >>> from bjlab import SideBet, side_odds
        >>> def colours(player):
        ...     return "red" if all(card.is_red for card in player) else None
        >>> bet = SideBet("two-reds", sees="player", outcome=colours, pays={"red": 3})
        >>> round(side_odds(bet, "1D").house_edge.item(), 4)
        0.0196
    """

    name: str
    sees: str
    outcome: Callable[..., str | None]
    pays: Mapping[str, float]

    def __post_init__(self) -> None:
        of_kind("a bet's name", self.name, str, "text")
        of_kind("sees", self.sees, str, "text such as 'player, upcard'")
        if not _SEEN.fullmatch(",".join(seen_by(self)) + ","):
            raise InputError(
                f"a bet sees {THREE_CARDS}, or some of {PLAYER}, {UPCARD}, and {DEALERS_TWO} or "
                f"{DEALERS_HAND}, in that order with commas between, not {self.sees!r}"
            )
        if not callable(self.outcome):
            raise InputError(f"outcome must be a function of the cards, not {self.outcome!r}")
        object.__setattr__(self, "pays", _checked_pays(self.pays))


def seen_by(bet: SideBet) -> list[str]:
    """Split what a bet sees into its words."""
    return "".join(bet.sees.split()).split(",")


def terms_in_words(bet: SideBet) -> str:
    """Return the first paragraph of the docstring of the bet's function."""
    # A `partial` or another callable object has only its class's docstring.
    is_function = inspect.isfunction(bet.outcome) or inspect.ismethod(bet.outcome)
    words = inspect.getdoc(bet.outcome) if is_function else None
    return " ".join((words or "").partition("\n\n")[0].split())


def with_pays(bet: SideBet, pays: Pays | None) -> SideBet:
    """Return the bet with other pays: all of them in order, or some by name."""
    if pays is None:
        return bet
    if isinstance(pays, str):
        pays = [_parse_odds(word) for word in pays.replace(",", " ").split()]
    if isinstance(pays, Mapping):
        for name in pays:
            one_of(f"an outcome of {bet.name}", name, bet.pays)
        return dataclasses.replace(bet, pays={**bet.pays, **pays})
    of_kind("pays", pays, list | tuple | np.ndarray, "a list of odds to 1, or a dict of them")
    if len(pays) != len(bet.pays):
        wanted = "1 pay" if len(bet.pays) == 1 else f"{len(bet.pays)} pays"
        raise InputError(f"{bet.name} takes {wanted}, for {', '.join(bet.pays)}, not {len(pays)}")
    return dataclasses.replace(bet, pays=dict(zip(bet.pays, pays, strict=True)))


def _parse_odds(word: str) -> float:
    win, colon, stake = word.replace("\N{MINUS SIGN}", "-").partition(":")
    with suppress(ValueError):
        if not colon:
            return float(win)
        if float(stake) > 0:
            return float(win) / float(stake)
    raise InputError(f"{word!r} is no pay: give odds such as 25, 2.5 or 5:2")


def _checked_pays(pays: Mapping[str, float]) -> dict[str, float]:
    of_kind("pays", pays, Mapping, "a dict of odds to 1, as in {'pair': 11}")
    if not pays or LOSES in pays:
        raise InputError(f"pays must name each outcome but {LOSES!r}, and at least one")
    for name in pays:
        of_kind("an outcome's name", name, str, "text")
    return {name: number(f"the pay for {name}", pay, -1, MAX_PAY) for name, pay in pays.items()}


# The hands that a bet's function is shown, with as much hidden as it can do without.


class Hand(tuple[Card, ...]):
    """Cards from the lowest face to the ace."""

    @cached_property
    def faces(self) -> tuple[str, ...]:
        return tuple(card.face for card in self)

    @cached_property
    def pips(self) -> tuple[int, ...]:
        """What each card counts, with an ace as 1."""
        return tuple(card.pips for card in self)

    @cached_property
    def total(self) -> int:
        """The hand's points, with an ace as 11 unless that would bust."""
        hard = sum(self.pips)
        return hard + 10 if hard <= 11 and 1 in self.pips else hard

    @cached_property
    def is_suited(self) -> bool:
        return len({card.suit for card in self}) == 1

    @cached_property
    def is_natural(self) -> bool:
        return self.pips == (10, 1)


class LooksCloser(BaseException):
    """A bet's function asks for what is hidden. An `except Exception` in it must not catch this."""


class Hidden(Sequence[str]):
    """A card of which at most the rank is known. To ask more is to raise `LooksCloser(whose)`."""

    def __init__(self, whose: str, rank: Rank | None = None) -> None:
        self._whose = whose
        if rank is not None:
            self.rank = rank
            self.pips = PIPS[rank]

    def _look_closer(self, *_: Any) -> NoReturn:
        raise LooksCloser(self._whose)

    __getattr__ = __getitem__ = __len__ = __repr__ = __hash__ = _look_closer  # pyright: ignore
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = _look_closer  # pyright: ignore


def face_down(hand: Hand, whose: str, known: Sequence[str]) -> Hand:
    """Return the hand with its cards hidden, so that only its `known` properties can be read."""
    hidden: list[Any] = [Hidden(whose) for _ in hand]
    shown = Hand(hidden)
    # These fill the caches of its properties, which then never look at the cards.
    vars(shown).update({name: getattr(hand, name) for name in known})
    return shown
