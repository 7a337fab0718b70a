"""Every rule, declared once: its default, its values and its words.

`declaration` says what the parts of a declaration are for. `definition` and `dealer` give the rules
their meaning.
"""

import math
import re
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Literal

from ..errors import InputError
from .cards import DECK, SPANISH_DECK, by_rank
from .declaration import (
    NUMBER,
    ODDS,
    Declaration,
    Fields,
    OpenEnded,
    Wording,
    allowed,
    casino_rule,
    forbidden,
    read_number,
    read_odds,
    rule,
    spelled,
)
from .hole_groups import GROUPS, HIDDEN, SHOWN, checked_hole_card

MAX_DECKS = 100
MAX_SPLIT_HANDS = 8
CHARLIES = range(4, 11)

# Pieces that several phrases share
_DEALER = "((the )?dealer )?(must |will )?"
_DEALER_DOES_NOT = "(the )?dealer (does not|doesn't|never|must not)"
_DEALERS = "((the |a )?dealer('s)? )?"
_PLAYERS = "(a )?player('s)?"
_BLACKJACK = "(black ?jacks?|bj|naturals?)"
_SOFT_17 = "( on)?( a| all)? soft (17|seventeen)('?s)?"
_HITS_SOFT_17 = f"{_DEALER}(hits?|draws?( to)?)(( on)? 16('?s)? and)?{_SOFT_17}"
_STANDS = f"{_DEALER}(stand|stay|stick)s?"
_ON_17 = "( on)?( all| any)? (17|seventeen)('?s)?"
_OR_MORE = "( (or|and) (more|higher|above|over))?"
_TWO_TO_ONE = "(2|two)( to |[:/-])(1|one)"
_PEEKS = f"((the )?dealer )?(peek(s|ing)?|checks?(?= for))( for {_BLACKJACK})?"
_AGAINST = r"(against|vs?\.?)"
_ACE = "(an )?aces?"
_TEN = "(a )?(10|ten)s?"
_DOUBLE = "doubl(e|es|ing)( down)?"
_DOUBLE_ON = f"{_DOUBLE}( only| allowed)?( on)?( hard| totals of)?"
_NINE_TO_11 = "9(( to | through |-)11|(, ?|/| )10(,? or |,? and | & |, ?|/| )11)"
_AFTER_SPLIT = f"{_DOUBLE}( allowed)? after( a)? split(s|ting)?( pairs)?|das"
_SPLIT = "(pairs (may|can) be )?split(s|ting)?( any pairs?| pairs)?"
_RESPLIT = "re ?split(s|ting)?"
_RESPLIT_ACES = f"{_RESPLIT}( of| on)? aces|rsa"
_HIT_SPLIT_ACES = "(hit(ting)?|draw(ing)?)( on| to| of)? split aces|hsa"
_ONE_CARD = "(only )?(1|one) card( only| each)?"
_DECKS = (
    "(?P<spanish>spanish (48 card )?)?decks?( of cards| shoe| pitch)?( used| game)?"
    "( blackjack(?! pays))?"
)


def _allows_doubling(rules: "RuleFields") -> bool:
    return rules.double != "none"


def _allows_splitting(rules: "RuleFields") -> bool:
    return rules.split_hands > 1


def _has_naturals(rules: "RuleFields") -> bool:
    return rules.naturals


def _free_bets_caption(rules: "RuleFields") -> str:
    lowest = 10 if rules.double == "10-11" else 9
    doubles = f"Free double on two-card hard {lowest} to 11" if _allows_doubling(rules) else ""
    splits = "Free split of any pair but tens" if _allows_splitting(rules) else ""
    return f"{doubles}\n{splits}".strip()


def _read_decks(match: re.Match[str], decks: float | str | None = None) -> Fields:
    """Read a phrase that ends in `_DECKS`. Unless `decks` is given, it starts with their number."""
    shoe = {"decks": decks or read_number(match["number"])}
    return (shoe | {"spanish_deck": True}) if match["spanish"] else shoe


def _read_shoe(match: re.Match[str]) -> Fields:
    counts = tuple(map(int, match["counts"].split(",")))
    if sum(counts) != int(match["cards"].replace(",", "")):
        raise InputError(f"the counts in {match[0]!r} add up to {sum(counts):,}")
    return {"shoe": counts}


def _read_payout(match: re.Match[str]) -> Fields:
    return {"blackjack_pays": read_odds(match)}


def _read_insurance(match: re.Match[str]) -> Fields:
    if read_odds(match) != 2:
        raise InputError(f"{match[0]!r} is not a game that bjlab has: insurance pays 2 to 1")
    return {"insurance": True}


def _split_wording(hands: int) -> Wording:
    splits = hands - 1
    irregular = {1: "once|(1|one) time", 2: "twice|(2|two) times"}
    times = irregular.get(splits, f"{spelled(splits)} times")
    phrases = allowed(
        f"(re ?)?{_SPLIT}( up)?( to| to make)?( a maximum of)? {spelled(hands)} hands"
    )
    phrases += allowed(f"{_SPLIT}( up to| only)? ({times})( only)?")
    if hands == 2:
        phrases += forbidden(_RESPLIT)
    words = f"SP{hands} SPL{splits}"
    logged = f"pairs were split to {hands} hands"
    return Wording(words, f"Split to {hands} hands", logged=logged, phrases=phrases)


def _charlie_wording(cards: int) -> Wording:
    caption = f"{cards} cards without busting win (Charlie)"
    phrases = [f"{spelled(cards)} card charlie( rule| wins)?"]
    return Wording(
        f"CH{cards}", caption, logged=f"every hand of {cards} cards won", phrases=phrases
    )


@dataclass(frozen=True, kw_only=True)
class RuleFields:
    """The fields of `Rules`, in the order in which charts list them and audits try them."""

    decks: float | None = rule(
        None,
        "Decks",
        f"1 to {MAX_DECKS}, or inf for cards drawn with replacement.",
        phrases={
            f"(dealt from )?{NUMBER} ?{_DECKS}": _read_decks,
            f"(number of )?decks ?[:=] ?{NUMBER}": lambda match: {
                "decks": read_number(match["number"])
            },
            f"single {_DECKS}": lambda match: _read_decks(match, 1),
            f"double {_DECKS}": lambda match: _read_decks(match, 2),
            f"infinite {_DECKS}": lambda match: _read_decks(match, "inf"),
        },
    )
    shoe: tuple[int, ...] | None = rule(
        None,
        "Shoe",
        "Ten counts, for A,2,...,9,T, in place of the decks.",
        phrases={
            r"a shoe of (?P<cards>\d[\d,]{0,8}) cards: (?P<counts>(\d{1,9},){9}\d{1,9})": _read_shoe
        },
    )
    soft17: Literal["stand", "hit"] = rule(
        "stand",
        "Dealer on soft 17",
        "What the dealer does on soft 17.",
        {
            "stand": Wording(
                "S17",
                "Dealer stands on soft 17",
                logged="the dealer stood on every soft 17",
                phrases=[
                    f"{_STANDS}(( on)?( all)? hard (and|or))?{_SOFT_17}{_OR_MORE}",
                    f"{_STANDS}{_ON_17}{_OR_MORE}",
                    f"{_DEALER_DOES_NOT} hits?{_SOFT_17}",
                ],
            ),
            "hit": Wording(
                "H17",
                "Dealer hits soft 17",
                logged="the dealer hit every soft 17",
                phrases=[_HITS_SOFT_17, f"{_STANDS} on 17,? (and|but) {_HITS_SOFT_17}"],
            ),
        },
        phrases={  # Felts say these too, and they hold in every game.
            f"{_DEALER}(hit|draw)s?( on| to)? 16( (or|and) (less|lower|below|under))?": {},
            f"{_STANDS} on( all)? hard 17('?s)?{_OR_MORE}": {},
        },
    )
    blackjack_pays: Fraction | float | str = rule(
        Fraction(3, 2),
        "Blackjack pays",
        "What a natural wins: any ratio, as in 6:5, 6/5 or 1.2.",
        phrases={
            f"(all )?{_BLACKJACK}( pays?| payout:?| wins?|:)? {ODDS}": _read_payout,
            f"{ODDS} {_BLACKJACK}(?! pay)": _read_payout,
            rf"{_BLACKJACK} pays? (?P<win>\d{{1,9}}\.\d+)": _read_payout,
            # Only the usual odds stand alone, since "9 to 11" would be no payout.
            "(3|three)( to |-)(2|two)": {"blackjack_pays": 1.5},
            "(6|six)( to |-)(5|five)": {"blackjack_pays": 1.2},
            f"{_BLACKJACK} pays? even money": {"blackjack_pays": 1},
        },
    )
    peek_on: Literal["both", "ace"] = rule(
        "both",
        "Peek under",
        "With ace, a natural under a ten shows only after the player has acted.",
        {
            "both": Wording(
                "",
                "Dealer peeks for blackjack",
                phrases=[f"{_PEEKS}( (on|under) ({_ACE} (or|and) {_TEN}|{_TEN} (or|and) {_ACE}))?"],
                implies={"peek": True},
            ),
            "ace": Wording(
                "",
                "Dealer peeks under an ace only",
                logged="the dealer peeked only under an ace",
                phrases=[
                    f"{_PEEKS} (on|under) {_ACE} only",
                    f"{_PEEKS} only (on|under) {_ACE}",
                ],
                implies={"peek": True},
            ),
        },
        matters=lambda rules: rules.naturals and rules.peek and rules.hole_card != SHOWN,
    )
    peek: bool = rule(
        True,
        "Dealer peeks",
        "The dealer looks for a natural before the player acts.",
        {
            True: Wording(logged="the dealer peeked"),
            False: Wording(
                "",
                "No peek for blackjack",
                logged="the dealer never peeked",
                phrases=[
                    f"no (hole card )?{_PEEKS}",
                    f"{_DEALER_DOES_NOT} {_PEEKS}",
                    "(european |(the )?dealer (takes|has) )?no hole card",
                ],
                implies={"peek_on": "both"},
            ),
        },
        matters=_has_naturals,
    )
    natural_takes: Literal["all", "original", "original-and-busted"] = rule(
        "all",
        "Dealer's blackjack takes",
        "Which stakes a natural takes, if no peek found it.",
        {
            "all": Wording(
                "TAKES-ALL",
                "Blackjack takes doubles and splits too",
                logged="a dealer's natural took every stake",
                means="A natural that no peek found takes every stake",
            ),
            "original": Wording(
                "TAKES-OB",
                "Blackjack takes the original bet only",
                logged="a dealer's natural took only the original bet",
                means="It takes the original bet only, as in PEEKA TAKES-OB",
                phrases=["(lose )?original bets? only"],
            ),
            "original-and-busted": Wording(
                "TAKES-OBB",
                "Blackjack takes original and busted bets",
                logged="a dealer's natural took only original and busted bets",
                means="It takes busted stakes and one bet from each other hand",
                phrases=["(lose )?original and busted bets only"],
            ),
        },
        matters=lambda rules: rules.naturals and not (rules.peek and rules.peek_on == "both"),
    )
    naturals: bool = rule(
        True,
        "Two-card 21 is blackjack",
        "A two-card 21 is a natural. If not, nobody peeks.",
        {
            True: Wording(
                "NATURALS", "", logged="naturals were paid", means="A two-card 21 is a natural"
            ),
            False: Wording(
                "NO-NATURALS",
                "A two-card 21 is an ordinary 21",
                logged="a two-card 21 counted as any other 21",
                means="A two-card 21 is an ordinary 21, and nobody peeks",
                phrases=["no naturals"],
            ),
        },
    )
    double: Literal["none", "10-11", "9-11", "9-11-soft", "any"] = rule(
        "any",
        "Double on",
        "Which two-card hands may double. Only in 9-11-soft may A,8 and A,9.",
        {
            "none": Wording("ND", "No doubling", phrases=forbidden(_DOUBLE)),
            "10-11": Wording(
                "D10",
                "Double on 10 or 11 only",
                logged="10 and 11 were doubled",
                phrases=allowed(
                    f"{_DOUBLE_ON} (10|ten)( or | and | & | to |, ?|/|-)(11|eleven)( only)?"
                ),
            ),
            "9-11": Wording(
                "D9",
                "Double on 9 to 11 only",
                logged="9 to 11 were doubled",
                phrases=allowed(f"{_DOUBLE_ON} {_NINE_TO_11}( only)?"),
            ),
            "9-11-soft": Wording(
                "D9S",
                "Double on 9 to 11 only, soft or hard",
                logged="9 to 11 were doubled, with an ace as 1 too",
                means="Double on 9 to 11 only, where an ace may count as 1, so on A,8 and A,9 too",
                phrases=allowed(
                    f"{_DOUBLE_ON} {_NINE_TO_11}( only)?,? (soft or hard|hard or soft)"
                ),
            ),
            "any": Wording(
                "DOA DA2",
                "Double on any two cards",
                logged="any two cards were doubled",
                phrases=allowed(
                    f"{_DOUBLE_ON} ((any( first)?|(the )?first) (2|two)( cards)?|anything)"
                ),
            ),
        },
        matters=lambda rules: not (rules.double == "any" and rules.double_any_cards),
    )
    das: bool = rule(
        True,
        "Double after a split",
        "A hand may double after a split.",
        {
            True: Wording(
                "DAS",
                "Double after a split",
                logged="hands were doubled after a split",
                phrases=allowed(_AFTER_SPLIT),
            ),
            False: Wording("NDAS", "No double after a split", phrases=forbidden(_AFTER_SPLIT)),
        },
        matters=lambda rules: _allows_doubling(rules) and _allows_splitting(rules),
    )
    split_hands: int = rule(
        4,
        "Split to hands",
        f"The most hands that splitting may make, from 1 (no splitting) to {MAX_SPLIT_HANDS}.",
        {1: Wording("SP1 SPL0", "No splitting", phrases=forbidden("split(s|ting)?"))}
        | {hands: _split_wording(hands) for hands in range(2, MAX_SPLIT_HANDS + 1)},
        example=4,
        phrases={phrase: {} for phrase in allowed("split any pairs?")},  # True in every game
    )
    resplit_aces: bool = rule(
        False,
        "Resplit aces",
        "Aces may be split more than once.",
        {
            True: Wording(
                "RSA",
                "Resplit aces",
                logged="aces were split again",
                phrases=[*allowed(_RESPLIT_ACES), "aces (may|can) be re ?split"],
            ),
            False: Wording(
                "NRSA",
                "Split aces once",
                phrases=[
                    *forbidden(_RESPLIT_ACES),
                    "aces (may not|can ?not|can't) be re ?split",
                    "(split aces|aces( may be| can be)? split)( only)? once( only)?",
                ],
            ),
        },
        matters=lambda rules: rules.split_hands > 2,
    )
    hit_split_aces: bool = rule(
        False,
        "Hit split aces",
        "Split aces play on, or else get one card each.",
        {
            True: Wording(
                "HSA",
                "Split aces may draw",
                logged="split aces played on",
                phrases=allowed(_HIT_SPLIT_ACES),
            ),
            False: Wording(
                "NHSA",
                "One card to split aces",
                phrases=[
                    *forbidden(_HIT_SPLIT_ACES),
                    f"{_ONE_CARD} (on|to)( each)? split aces?",
                    f"split aces (get|receive) {_ONE_CARD}",
                ],
            ),
        },
        matters=_allows_splitting,
    )
    surrender: Literal["none", "late", "early-ten", "early"] = rule(
        "none",
        "Surrender",
        "late is after the peek, and early before it. early-ten is early, but never on an ace.",
        {
            "none": Wording(
                "NS NLS NSR", "No surrender", phrases=forbidden("(late )?surrender|ls")
            ),
            "late": Wording(
                "LS",
                "Late surrender",
                logged="hands were surrendered after the peek",
                means="Late surrender, after the peek",
                phrases=[
                    *allowed("(late )?surrender|ls"),
                    "late surrender, after the peek",
                    r"surrender(: late| \(late\))",
                ],
            ),
            "early-ten": Wording(
                "ES10",
                "Early surrender, except against an ace",
                logged="hands were surrendered before the peek under a ten",
                phrases=[
                    f"early surrender {_AGAINST} {_TEN}( only)?",
                    f"early surrender,? except {_AGAINST} {_ACE}",
                ],
            ),
            "early": Wording(
                "ES",
                "Early surrender",
                logged="hands were surrendered before the peek",
                means="Early surrender, before the peek",
                phrases=[
                    *allowed("(full )?early surrender"),
                    "early surrender, before the peek",
                    r"surrender(: early| \(early\))",
                ],
            ),
        },
    )
    charlie: int | None = rule(
        None,
        "Charlie, in cards",
        f"A hand of this many cards, {CHARLIES[0]} to {CHARLIES[-1]}, wins at once unless bust.",
        {None: Wording("NO-CH", logged="no hand won by its length", phrases=forbidden("charlie"))}
        | {cards: _charlie_wording(cards) for cards in CHARLIES},
        example=6,
    )
    push_22: bool = casino_rule(
        "P22",
        "Dealer's 22 pushes",
        "A dealer's 22 pushes every hand that is still waiting.",
        logged_on="a dealer's 22 pushed",
        logged_off="a dealer's 22 lost",
        phrase=f"{_DEALERS}(22 (pushes|is a push)|push(es)?( on)? 22)",
    )
    free_bets: bool = casino_rule(
        "FREE",
        "Free bets",
        "The house stakes doubles of two-card hard 9 to 11, and splits of all but tens.",
        logged_on="the house staked doubles and splits",
        logged_off="no bet was free",
        caption=_free_bets_caption,
        phrase="free bets|free doubles and( free)? splits",
        phrases={
            f"free {_DOUBLE} on( two card)?( hard)? {_NINE_TO_11}": {"free_bets": True},
            "free double on two card hard 10 to 11": {"free_bets": True, "double": "10-11"},
            f"free splits? (of|on) (any|all) pairs? (but|except) {_TEN}": {"free_bets": True},
        },
    )
    spanish_deck: bool = casino_rule(
        "SPAN",
        "Spanish deck",
        "Each deck lacks its four ten-spots.",
        caption="",
        phrase="spanish decks?",
    )
    double_any_cards: bool = casino_rule(
        "DAN",
        "Double on any number of cards",
        "A hand of any length may double.",
        logged_on="hands of three cards or more were doubled",
        phrase=f"{_DOUBLE_ON} any number of cards",
        matters=_allows_doubling,
    )
    rescue: bool = casino_rule(
        "DDR",
        "Rescue",
        "A doubled hand may give up, and lose what it risked before doubling.",
        logged_on="doubled hands were rescued",
        caption="Surrender after doubling (rescue)",
        phrase=f"({_DOUBLE} )?rescue|surrender after( a)? {_DOUBLE}",
        matters=_allows_doubling,
    )
    twenty_one_wins: bool = casino_rule(
        "W21",
        "Player's 21 always wins",
        "A player's 21 wins at once, and a natural beats a natural.",
        logged_on="a player's 21 always won",
        logged_off="a player's 21 could be tied",
        phrase=f"({_PLAYERS} )?21 always wins",
    )
    bonuses: bool = casino_rule(
        "BONUS",
        "Bonuses",
        "Undoubled 21s of five cards or more, 6,7,8 and 7,7,7 pay 3:2 to 3:1.",
        logged_on="21s were paid bonuses",
        logged_off="no 21 was paid a bonus",
        caption="21 of 5, 6, 7+ cards pays 3:2, 2:1, 3:1\n6,7,8 and 7,7,7 pay 3:2 to 3:1",
        phrase="bonuses",
    )
    hole_card: str = rule(
        HIDDEN,
        "Hole card",
        "What the player sees of it: hidden, shown, or its group, as in A-3,4-9,T.",
        {
            HIDDEN: Wording("HIDDEN", means="The player sees only the dealer's upcard"),
            SHOWN: Wording(
                "SHOWN",
                "Both of the dealer's cards are shown",
                phrases=[
                    "both( of the)? dealer('s)? cards( are)?( dealt)? (face up|exposed|shown)"
                ],
            ),
        },
        open_ended=OpenEnded(checked_hole_card, "HOLE {}", "Hole card known as one of {}"),
        phrases={
            f"hole card known as one of (?P<groups>{GROUPS})": lambda match: {
                "hole_card": match["groups"].upper()
            }
        },
    )
    ties_lose: bool = casino_rule(
        "TL",
        "Dealer wins ties",
        "A waiting hand that ties the dealer loses. Two naturals still push.",
        logged_on="every tie lost",
        logged_off="ties pushed",
        phrase="(the )?dealer wins( all)? ties|ties lose",
        phrases={"ties push": {"ties_lose": False}},
    )
    natural_wins: bool = casino_rule(
        "NW",
        "Player's blackjack always wins",
        "A player's natural beats the dealer's.",
        logged_on="a player's natural beat the dealer's",
        logged_off="two naturals pushed",
        phrase=f"({_PLAYERS} )?{_BLACKJACK} always wins?",
        matters=_has_naturals,
    )
    insurance: bool = rule(
        True,
        "Insurance",
        "Insurance is offered under an ace.",
        {
            True: Wording(
                "INS",
                logged="insurance was taken",
                means="Insurance is offered",
                phrases=allowed("insurance"),
            ),
            False: Wording("NO-INS", "No insurance", phrases=forbidden("insurance")),
        },
        phrases={
            f"insurance( pays|:)? {ODDS}": _read_insurance,
            rf"insurance \((pays )?{ODDS}\)": _read_insurance,
            # A felt's insurance line has the odds at both ends.
            f"{_TWO_TO_ONE} insurance(?! pay)( {_TWO_TO_ONE})?": {"insurance": True},
            f"pays {_TWO_TO_ONE} insurance pays {_TWO_TO_ONE}": {"insurance": True},
        },
        matters=_has_naturals,
    )
    doubles: int = rule(
        1,
        "Doubles on one hand",
        "How often a hand may double, 1 to 3. Once doubled, it may again on any total under 21.",
        {
            1: Wording("DBL1", phrases=forbidden("re ?doubl(e|es|ing)")),
            2: Wording("DBL2", "Double a hand up to twice", logged="hands were doubled twice"),
            3: Wording(
                "DBL3", "Double a hand up to 3 times", logged="hands were doubled three times"
            ),
        },
        example=3,
        matters=_allows_doubling,
    )

    @property
    def counts(self) -> tuple[int, ...]:
        """Cards in the shoe, by rank: twos to tens, then aces.

        An infinite shoe draws from one deck with replacement.
        """
        if self.shoe is not None:
            return by_rank(self.shoe)
        decks = 1 if is_infinite(self) else int(self.decks or 0)
        return tuple(decks * count for count in (SPANISH_DECK if self.spanish_deck else DECK))


def is_infinite(rules: RuleFields) -> bool:
    return rules.decks == math.inf


DECLARED: dict[str, Declaration] = {
    field.name: field.metadata["declaration"] for field in fields(RuleFields)
}
