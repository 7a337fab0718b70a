"""Every rule, declared once: its default, its values and its words.

`definition` and `dealer` give the rules their meaning.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from ..errors import one_of, whole_number
from .hole_groups import HIDDEN, SHOWN, checked_hole_card

# What a rule says of itself.
#
# Each field of `RuleFields` carries a `Declaration`. The command's options, the shorthand and its
# glossary, the captions of charts, the pages' labels and the audit's candidates are made from
# those.


class Said(NamedTuple):
    """The words for one value of a rule. Where a part is empty, the value goes unmentioned."""

    words: str = ""  # Its shorthand. If there are several, the first is the one that is written.
    caption: str | Callable[[Any], str] = ""  # On a printed chart, with a line for each phrase
    logged: str = ""  # What a log shows if this value explains its faults
    means: str = ""  # In the glossary, if the caption does not say enough


class Beyond(NamedTuple):
    """For a rule that takes further values, too many to list."""

    checked: Callable[[Any], Any]  # From any value of the rule, to the one spelling that is kept
    word: str  # The shorthand for a further value, and its caption, each with {} for that value
    caption: str


@dataclass(frozen=True)
class Declaration:
    default: Any
    label: str  # Over a control that picks among its values
    help: str
    values: Mapping[Any, Said]  # All that it can take, the mildest first. Empty if they are many.
    beyond: Beyond | None
    example: Any  # For a rule that counts something: the number that the glossary explains
    matters: Callable[[Any], bool]  # Whether it bears on a game with these rules

    @property
    def is_switch(self) -> bool:
        return isinstance(self.default, bool)

    @property
    def numbers(self) -> list[int]:
        """Its values, if it counts something. It may also take None."""
        return [value for value in self.values if type(value) is int]

    @property
    def choices(self) -> list[str]:
        """Its values, if they are a few words."""
        return [] if self.beyond else [value for value in self.values if isinstance(value, str)]

    def said_of(self, value: Any) -> Said:
        if self.beyond and value not in self.values:
            return Said(self.beyond.word.format(value), self.beyond.caption.format(value))
        return self.values[value]

    def checked(self, name: str, value: Any) -> Any:
        """The value as it is kept, if the rule takes it."""
        if self.beyond:
            return self.beyond.checked(value)
        if self.numbers and not (value is None and None in self.values):
            return whole_number(name.replace("_", " "), value, self.numbers[0], self.numbers[-1])
        one_of(name, value, self.values)
        return bool(value) if self.is_switch else value


def rule(
    default: Any,
    label: str,
    help: str,
    values: Mapping[Any, Said] | None = None,
    *,
    beyond: Beyond | None = None,
    example: int | None = None,
    matters: Callable[[Any], bool] = lambda rules: True,
) -> Any:
    """A dataclass field that carries its declaration."""
    declaration = Declaration(default, label, help, values or {}, beyond, example, matters)
    return field(default=default, metadata={"declaration": declaration})


def extra(word: str, label: str, help: str, *, on: str = "", off: str = "", **more: Any) -> Any:
    """A switch that is off in the usual game, and that `NO-` before its word turns off again.

    `on` and `off` are what a log shows. The caption is the label, unless one is given.
    """
    values = {
        True: Said(word, more.pop("caption", label), on, means=help.removesuffix(".")),
        False: Said(f"NO-{word}", logged=off),
    }
    return rule(False, label, help, values, **more)


# Every rule, declared once: its default, its values and its words.

MAX_DECKS = 100
MAX_SPLIT_HANDS = 8
CHARLIES = range(4, 11)


def _doubles(rules: "RuleFields") -> bool:
    return rules.double != "none"


def _splits(rules: "RuleFields") -> bool:
    return rules.split_hands > 1


def _has_naturals(rules: "RuleFields") -> bool:
    return rules.naturals


def _free_bets_caption(rules: "RuleFields") -> str:
    lowest = 10 if rules.double == "10-11" else 9
    doubles = f"Free double on two-card hard {lowest} to 11" if _doubles(rules) else ""
    splits = "Free split of any pair but tens" if _splits(rules) else ""
    return f"{doubles}\n{splits}".strip()


@dataclass(frozen=True, kw_only=True)
class RuleFields:
    """The fields of `Rules`, in the order in which charts list them and audits try them."""

    decks: float | None = rule(
        None, "Decks", f"1 to {MAX_DECKS}, or inf for cards drawn with replacement."
    )
    shoe: tuple[int, ...] | None = rule(
        None, "Shoe", "Ten counts, for A,2,...,9,T, in place of the decks."
    )
    soft17: Literal["stand", "hit"] = rule(
        "stand",
        "Dealer on soft 17",
        "What the dealer does on soft 17.",
        {
            "stand": Said("S17", "Dealer stands on soft 17", "the dealer stood on every soft 17"),
            "hit": Said("H17", "Dealer hits soft 17", "the dealer hit every soft 17"),
        },
    )
    blackjack_pays: Fraction | float | str = rule(
        Fraction(3, 2), "Blackjack pays", "What a natural wins: any ratio, as in 6:5, 6/5 or 1.2."
    )
    peek_on: Literal["both", "ace"] = rule(
        "both",
        "Peek under",
        "With ace, a natural under a ten shows only after the player has acted.",
        {
            "both": Said("", "Dealer peeks for blackjack"),
            "ace": Said(
                "", "Dealer peeks under an ace only", "the dealer peeked only under an ace"
            ),
        },
        matters=lambda rules: rules.naturals and rules.peek and rules.hole_card != SHOWN,
    )
    peek: bool = rule(
        True,
        "Dealer peeks",
        "The dealer looks for a natural before the player acts.",
        {
            True: Said(logged="the dealer peeked"),
            False: Said("", "No peek for blackjack", "the dealer never peeked"),
        },
        matters=_has_naturals,
    )
    natural_takes: Literal["all", "original", "original-and-busted"] = rule(
        "all",
        "Dealer's blackjack takes",
        "Which stakes a natural takes, if no peek found it.",
        {
            "all": Said(
                "TAKES-ALL",
                "Blackjack takes doubles and splits too",
                "a dealer's natural took every stake",
                "A natural that no peek found takes every stake",
            ),
            "original": Said(
                "TAKES-OB",
                "Blackjack takes the original bet only",
                "a dealer's natural took only the original bet",
                "It takes the original bet only, as in PEEKA TAKES-OB",
            ),
            "original-and-busted": Said(
                "TAKES-OBB",
                "Blackjack takes original and busted bets",
                "a dealer's natural took only original and busted bets",
                "It takes busted stakes and one bet from each other hand",
            ),
        },
        matters=lambda rules: rules.naturals and not (rules.peek and rules.peek_on == "both"),
    )
    naturals: bool = rule(
        True,
        "Two-card 21 is blackjack",
        "A two-card 21 is a natural. If not, nobody peeks.",
        {
            True: Said("NATURALS", "", "naturals were paid", "A two-card 21 is a natural"),
            False: Said(
                "NO-NATURALS",
                "A two-card 21 is an ordinary 21",
                "a two-card 21 counted as any other 21",
                "A two-card 21 is an ordinary 21, and nobody peeks",
            ),
        },
    )
    double: Literal["none", "10-11", "9-11", "9-11-soft", "any"] = rule(
        "any",
        "Double on",
        "Which two-card hands may double. Only in 9-11-soft may A,8 and A,9.",
        {
            "none": Said("ND", "No doubling"),
            "10-11": Said("D10", "Double on 10 or 11 only", "10 and 11 were doubled"),
            "9-11": Said("D9", "Double on 9 to 11 only", "9 to 11 were doubled"),
            "9-11-soft": Said(
                "D9S",
                "Double on 9 to 11 only, soft or hard",
                "9 to 11 were doubled, with an ace as 1 too",
                "Double on 9 to 11 only, where an ace may count as 1, so on A,8 and A,9 too",
            ),
            "any": Said("DOA DA2", "Double on any two cards", "any two cards were doubled"),
        },
        matters=lambda rules: not (rules.double == "any" and rules.double_any_cards),
    )
    das: bool = rule(
        True,
        "Double after a split",
        "A hand may double after a split.",
        {
            True: Said("DAS", "Double after a split", "hands were doubled after a split"),
            False: Said("NDAS", "No double after a split"),
        },
        matters=lambda rules: _doubles(rules) and _splits(rules),
    )
    split_hands: int = rule(
        4,
        "Split to hands",
        f"The most hands that splitting may make, from 1 (no splitting) to {MAX_SPLIT_HANDS}.",
        {1: Said("SP1 SPL0", "No splitting")}
        | {
            n: Said(f"SP{n} SPL{n - 1}", f"Split to {n} hands", f"pairs were split to {n} hands")
            for n in range(2, MAX_SPLIT_HANDS + 1)
        },
        example=4,
    )
    resplit_aces: bool = rule(
        False,
        "Resplit aces",
        "Aces may be split more than once.",
        {
            True: Said("RSA", "Resplit aces", "aces were split again"),
            False: Said("NRSA", "Split aces once"),
        },
        matters=lambda rules: rules.split_hands > 2,
    )
    hit_split_aces: bool = rule(
        False,
        "Hit split aces",
        "Split aces play on, or else get one card each.",
        {
            True: Said("HSA", "Split aces may draw", "split aces played on"),
            False: Said("NHSA", "One card to split aces"),
        },
        matters=_splits,
    )
    surrender: Literal["none", "late", "early-ten", "early"] = rule(
        "none",
        "Surrender",
        "late is after the peek, and early before it. early-ten is early, but never on an ace.",
        {
            "none": Said("NS NLS NSR", "No surrender"),
            "late": Said(
                "LS",
                "Late surrender",
                "hands were surrendered after the peek",
                "Late surrender, after the peek",
            ),
            "early-ten": Said(
                "ES10",
                "Early surrender, except against an ace",
                "hands were surrendered before the peek under a ten",
            ),
            "early": Said(
                "ES",
                "Early surrender",
                "hands were surrendered before the peek",
                "Early surrender, before the peek",
            ),
        },
    )
    charlie: int | None = rule(
        None,
        "Charlie, in cards",
        f"A hand of this many cards, {CHARLIES[0]} to {CHARLIES[-1]}, wins at once unless bust.",
        {None: Said("NO-CH", logged="no hand won by its length")}
        | {
            n: Said(
                f"CH{n}", f"{n} cards without busting win (Charlie)", f"every hand of {n} cards won"
            )
            for n in CHARLIES
        },
        example=6,
    )
    push_22: bool = extra(
        "P22",
        "Dealer's 22 pushes",
        "A dealer's 22 pushes every hand that is still waiting.",
        on="a dealer's 22 pushed",
        off="a dealer's 22 lost",
    )
    free_bets: bool = extra(
        "FREE",
        "Free bets",
        "The house stakes doubles of two-card hard 9 to 11, and splits of all but tens.",
        on="the house staked doubles and splits",
        off="no bet was free",
        caption=_free_bets_caption,
    )
    spanish_deck: bool = extra(
        "SPAN", "Spanish deck", "Each deck lacks its four ten-spots.", caption=""
    )
    double_any_cards: bool = extra(
        "DAN",
        "Double on any number of cards",
        "A hand of any length may double.",
        on="hands of three cards or more were doubled",
        matters=_doubles,
    )
    rescue: bool = extra(
        "DDR",
        "Rescue",
        "A doubled hand may give up, and lose what it risked before doubling.",
        on="doubled hands were rescued",
        caption="Surrender after doubling (rescue)",
        matters=_doubles,
    )
    twenty_one_wins: bool = extra(
        "W21",
        "Player's 21 always wins",
        "A player's 21 wins at once, and a natural beats a natural.",
        on="a player's 21 always won",
        off="a player's 21 could be tied",
    )
    bonuses: bool = extra(
        "BONUS",
        "Bonuses",
        "Undoubled 21s of five cards or more, 6,7,8 and 7,7,7 pay 3:2 to 3:1.",
        on="21s were paid bonuses",
        off="no 21 was paid a bonus",
        caption="21 of 5, 6, 7+ cards pays 3:2, 2:1, 3:1\n6,7,8 and 7,7,7 pay 3:2 to 3:1",
    )
    hole_card: str = rule(
        HIDDEN,
        "Hole card",
        "What the player sees of it: hidden, shown, or its group, as in A-3,4-9,T.",
        {
            HIDDEN: Said("HIDDEN", means="The player sees only the dealer's upcard"),
            SHOWN: Said("SHOWN", "Both of the dealer's cards are shown"),
        },
        beyond=Beyond(checked_hole_card, "HOLE {}", "Hole card known as one of {}"),
    )
    ties_lose: bool = extra(
        "TL",
        "Dealer wins ties",
        "A waiting hand that ties the dealer loses. Two naturals still push.",
        on="every tie lost",
        off="ties pushed",
    )
    natural_wins: bool = extra(
        "NW",
        "Player's blackjack always wins",
        "A player's natural beats the dealer's.",
        on="a player's natural beat the dealer's",
        off="two naturals pushed",
        matters=_has_naturals,
    )
    insurance: bool = rule(
        True,
        "Insurance",
        "Insurance is offered under an ace.",
        {
            True: Said("INS", logged="insurance was taken", means="Insurance is offered"),
            False: Said("NO-INS", "No insurance"),
        },
        matters=_has_naturals,
    )
    doubles: int = rule(
        1,
        "Doubles on one hand",
        "A doubled hand under 21 may double again, on any total, until it has so often: 1 to 3.",
        {
            1: Said("DBL1"),
            2: Said("DBL2", "Double a hand up to twice", "hands were doubled twice"),
            3: Said("DBL3", "Double a hand up to 3 times", "hands were doubled three times"),
        },
        example=3,
        matters=_doubles,
    )


DECLARED: dict[str, Declaration] = {
    field.name: field.metadata["declaration"] for field in fields(RuleFields)
}
