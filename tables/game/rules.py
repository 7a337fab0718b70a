"""`Rules`: one game, as programs build it, print it and store it."""

import dataclasses
import json
import math
from collections.abc import Sequence
from dataclasses import InitVar, dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ..errors import InputError, of_kind, one_of, whole_number
from . import dealer
from .cards import DECK, PIPS, SEVEN, ace_first, by_card
from .fields import DECLARED, MAX_DECKS, RuleFields, is_infinite
from .hole_groups import SHOWN
from .shorthand import overriding, parse_shorthand, show_shorthand

MAX_CARDS = 100_000
MAX_PAYOUT = 100

_ATTRIBUTES = "\n        ".join(f"{name}: {rule.help}" for name, rule in DECLARED.items())


@dataclass(frozen=True, kw_only=True)
class Rules(RuleFields):
    __doc__ = f"""A blackjack game. The defaults are the two-deck game `2D S17 DOA DAS SP4 NS 3:2`.

    Args:
        text: The game in shorthand, in plain words or by name, as in `"6D, dealer hits soft 17"`.
        **fields: Any of the attributes below. They override the text.

    Attributes:
        {_ATTRIBUTES}

    Raises:
        InputError: If the text is not understood, a value is out of range, two contradict each
            other, or the shoe is too short.

    Example:
        >>> str(Rules(decks=6, soft17="hit"))
        '6D H17 DOA DAS SP4 NRSA NHSA NS PEEK 3:2'
        >>> Rules("six decks, H17") == Rules("8D H17", decks=6)
        True
    """

    if TYPE_CHECKING:  # So that editors and type checkers still see each field as a keyword
        text: InitVar[str] = field(default="", kw_only=False)
    else:

        def __init__(self, text: str = "", /, **fields: Any) -> None:
            of_kind("rules", text, str, "text such as '6D H17', or keywords such as decks=6")
            for name in fields:
                one_of("a rule's name", name, DECLARED)
            if text:
                fields = parse_shorthand(text) | overriding(fields)
            super().__init__(**fields)
            self._check_fields()

    def _check_fields(self) -> None:
        """Refuse what is no game, and keep each value in its one spelling."""
        for name, rule in DECLARED.items():
            if rule.values:  # It is frozen, so its fields are set through `vars`.
                vars(self)[name] = rule.checked(name, getattr(self, name))
        self._refuse_contradictions()
        vars(self).update(
            decks=_checked_decks(self.decks) if self.shoe is None else None,
            shoe=None if self.shoe is None else _checked_shoe(self.shoe),
            blackjack_pays=_checked_payout(self.blackjack_pays),
        )
        self._refuse_short_shoe()

    def _refuse_contradictions(self) -> None:
        if self.shoe is not None and self.decks is not None:
            raise InputError("decks and shoe both say what is dealt: give one of them")
        if self.shoe is not None and self.spanish_deck:
            raise InputError(
                "a shoe already counts its tens, so it cannot be of Spanish decks too: "
                "give decks, or leave the ten-spots out of the shoe"
            )
        peeks_first = self.naturals and dealer.always_peeks(self) and "early" not in self.surrender
        if self.hole_card == SHOWN and not peeks_first:
            raise InputError(
                "with both cards shown, a dealer's natural ends the round at once: "
                "that needs naturals, a peek under aces and tens, and no early surrender"
            )
        if self.doubles > 1 and self.free_bets:
            raise InputError(
                "a free double cannot be doubled again: give free bets or more doubles"
            )
        if self.peek_on == "ace" and not self.peek:
            raise InputError("the dealer cannot both peek on an ace and never peek: give one")

    def _refuse_short_shoe(self) -> None:
        # A player's hand ends on at most 30 pips and the dealer's on at most 26.
        needed = 30 * self.split_hands + 26
        pips = sum(count * value for count, value in zip(self.counts, PIPS, strict=True))
        if pips < needed:
            remedy = "add cards or allow fewer split hands" if self.split_hands > 1 else "add cards"
            raise InputError(
                f"the shoe is too short to finish a round: it has {pips} pips (aces as 1) "
                f"and needs {needed}; {remedy}"
            )

    @classmethod
    def parse(cls, shorthand: str) -> Self:
        """Read a game from players' shorthand, from plain words, or from both.

        Args:
            shorthand: Such as `"6D H17 DAS LS 6:5"` or `"six decks, dealer hits soft 17"`, in any
                order or case. A game's name may be in it, as in `"spanish-21 H17"`, and the rest
                then overrides that game.

        Returns:
            The default rules, but for what the words say.

        Raises:
            InputError: If any part is not understood, or two contradict each other.

        Example:
            >>> Rules.parse("spanish-21 8D").decks
            8
        """
        return cls(shorthand)

    def replace(self, **changes: Any) -> Self:
        """Return a copy with some fields changed.

        Args:
            **changes: New values by field. Each resets what it contradicts: `decks` resets `shoe`,
                `shoe` resets `decks` and `spanish_deck`, and `peek` and `peek_on` reset each other.

        Returns:
            The new rules.

        Raises:
            InputError: If a value is out of range, or the changes contradict each other.

        Example:
            >>> Rules().replace(decks=6) == Rules(decks=6)
            True
        """
        return dataclasses.replace(self, **overriding(changes))

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as strict JSON can hold them.

        Example:
            >>> Rules(**Rules(decks=6).to_dict()) == Rules(decks=6)
            True
        """
        pays = Fraction(self.blackjack_pays)
        return vars(self) | {
            "decks": "inf" if is_infinite(self) else self.decks,
            "shoe": None if self.shoe is None else list(self.shoe),
            "blackjack_pays": f"{pays.numerator}:{pays.denominator}",
        }

    def __str__(self) -> str:
        return show_shorthand(self.to_dict())


def checked_rules(rules: Rules | str | None) -> Rules:
    """Turn a function's `rules` argument into `Rules`. None stands for the defaults."""
    of_kind("rules", rules, Rules | str | None, "Rules, or shorthand such as '6D H17'")
    return Rules(rules) if isinstance(rules, str) else rules or DEFAULT_RULES


@lru_cache(maxsize=64)
def in_any_shoe(rules: Rules) -> Rules:
    """Return one stand-in for all the games that differ only in their shoes, and so play alike."""
    if not rules.bonuses:
        return rules.replace(decks=MAX_DECKS, spanish_deck=False)
    if is_infinite(rules):
        return rules.replace(spanish_deck=False)
    counts = [MAX_DECKS] * len(DECK)
    # The mean bonus for 7,7,7 depends on the number of sevens, so that is kept.
    counts[SEVEN] = min(rules.counts[SEVEN], MAX_CARDS - sum(counts))
    return rules.replace(shoe=ace_first(counts))


def rules_in_words(rules: Rules, *, brief: bool = False) -> list[str]:
    """Put each rule that bears on the game in words, which can be typed back.

    If `brief`, what is as in the default game is left out, but for the cards, soft 17 and 3:2.
    """
    lines = [_cards_in_words(rules)]
    for name, rule in DECLARED.items():
        value = getattr(rules, name)
        is_left_out = brief and value == rule.default and name != "soft17"
        if name == "blackjack_pays" and rules.naturals:
            lines.append(f"Blackjack pays {rules.to_dict()[name]}")
        elif rule.values and rule.matters(rules) and not is_left_out:
            caption = rule.wording_of(value).caption
            lines += (caption(rules) if callable(caption) else caption).splitlines()
    return lines


def _cards_in_words(rules: Rules) -> str:
    if rules.shoe is not None:
        return f"A shoe of {sum(rules.shoe):,} cards: {','.join(map(str, rules.shoe))}"
    deck = "Spanish 48-card deck" if rules.spanish_deck else "deck"
    if is_infinite(rules):
        return f"Infinite {deck}s"
    return f"1 {deck}" if rules.decks == 1 else f"{rules.decks} {deck}s"


def rules_to_json(rules: Rules) -> str:
    return json.dumps(rules.to_dict())


def rules_from_json(text: str) -> Rules:
    try:
        return Rules(**json.loads(text))
    except (TypeError, ValueError) as error:
        raise InputError(f"the stored rules cannot be read: {error}") from error


def _checked_decks(decks: Any) -> float:
    if decks is None:
        return 2
    if decks in (math.inf, "inf"):
        return math.inf
    return whole_number("decks, unless inf,", decks, 1, MAX_DECKS)


def _checked_shoe(shoe: tuple[int, ...]) -> tuple[int, ...]:
    shoe = by_card(shoe)
    is_list = isinstance(shoe, Sequence | np.ndarray) and getattr(shoe, "ndim", 1) == 1
    if not is_list or len(shoe) != len(DECK):
        raise InputError(f"a shoe is a list of ten counts, for A,2,...,9,T, not {shoe!r}")
    counts = tuple(whole_number("a count in the shoe", count, 0, MAX_CARDS) for count in shoe)
    if sum(counts) > MAX_CARDS:
        raise InputError(f"a shoe holds at most {MAX_CARDS:,} cards, not {sum(counts):,}")
    return counts


def _checked_payout(payout: Fraction | float | str) -> Fraction:
    win, colon, stake = str(payout).replace("/", ":").partition(":")
    try:
        ratio = Fraction(float(win) / float(stake if colon else 1)).limit_denominator(10**6)
    except (ValueError, ArithmeticError):
        ratio = None
    if ratio is None or not 0 <= ratio <= MAX_PAYOUT:
        raise InputError(
            f"blackjack pays a ratio from 0 to {MAX_PAYOUT}, such as 3:2 or 1.2, not {payout!r}"
        )
    return ratio


# What is played when no rules are given. `is DEFAULT_RULES` tells that from the same rules, stored.
DEFAULT_RULES = Rules()
