"""The twelve side bets that have names. Each is written as anyone's own would be."""

import re

from ..errors import InputError, of_kind
from ..game.real_cards import FACES, Card
from .bet import Hand, SideBet, with_pays

_QUEENS_OF_HEARTS = (Card("Q", "♥"),) * 2
_STRAIGHTS = {FACES[low : low + 3] for low in range(len(FACES) - 2)} | {("2", "3", "A")}
_BUSTS = {8: "8-or-more-cards"} | {cards: f"{cards}-cards" for cards in (7, 6, 5, 4, 3)}


def perfect_pairs(player: Hand) -> str | None:
    """The player's first two cards are a pair: perfect if of one suit, coloured if of one colour,
    and otherwise mixed."""
    first, second = player
    if first.face != second.face:
        return None
    if player.is_suited:
        return "perfect"
    return "coloured" if first.is_red == second.is_red else "mixed"


def royal_match(player: Hand) -> str | None:
    """The player's first two cards are of one suit. A king and a queen of it are royal."""
    if not player.is_suited:
        return None
    return "royal" if player.faces == ("Q", "K") else "suited"


def over_13(player: Hand) -> str | None:
    """The player's first two cards add up to more than 13, with an ace as 1."""
    return "over" if sum(player.pips) > 13 else None


def under_13(player: Hand) -> str | None:
    """The player's first two cards add up to less than 13, with an ace as 1."""
    return "under" if sum(player.pips) < 13 else None


def lucky_ladies(player: Hand, dealer: Hand) -> str | None:
    """The player's first two cards make 20, as A,9 does too. Matched cards have one face and suit.
    Two queens of hearts pay most if the dealer has a natural."""
    if player.total != 20:
        return None
    if player == _QUEENS_OF_HEARTS:
        return "queens-and-natural" if dealer.is_natural else "queens-of-hearts"
    if player[0] == player[1]:
        return "matched-20"
    return "suited-20" if player.is_suited else "any-20"


def three_card_poker(cards: Hand) -> str | None:
    """The player's first two cards and the upcard make a poker hand. An ace is high or low."""
    if len(set(cards.faces)) == 1:
        return "suited-trips" if cards.is_suited else "trips"
    if cards.faces in _STRAIGHTS:
        return "straight-flush" if cards.is_suited else "straight"
    return "flush" if cards.is_suited else None


def top_3(cards: Hand) -> str | None:
    """The player's first two cards and the upcard make three of a kind or a straight flush. An ace
    is high or low."""
    outcome = three_card_poker(cards)
    return None if outcome in ("straight", "flush") else outcome


def lucky_lucky(cards: Hand) -> str | None:
    """The player's first two cards and the upcard make 19, 20 or 21, with an ace as 1 or 11."""
    if cards.total != 21:
        return str(cards.total) if cards.total in (19, 20) else None
    outcome = "".join(map(str, cards.pips)) if cards.pips in ((7, 7, 7), (6, 7, 8)) else "21"
    return f"suited-{outcome}" if cards.is_suited else outcome


def hot_3(cards: Hand) -> str | None:
    """The player's first two cards and the upcard make 19, 20 or 21, with an ace as 1 or 11."""
    if cards.pips == (7, 7, 7):
        return "777"
    if cards.total == 21 and cards.is_suited:
        return "suited-21"
    return str(cards.total) if cards.total in (19, 20, 21) else None


def match_the_dealer(player: Hand, upcard: Card) -> str | None:
    """One or both of the player's first two cards have the upcard's face. A match is suited if it
    has its suit too, and one-of-each is a suited match with an unsuited one."""
    if upcard.face not in player.faces:
        return None
    suited = player.count(upcard)
    if player.faces.count(upcard.face) == 1:
        return "suited" if suited else "unsuited"
    return ("two-unsuited", "one-of-each", "two-suited")[suited]


def buster(dealer: Hand) -> str | None:
    """The dealer, who always plays the hand out, goes over 21 with so many cards."""
    return _BUSTS.get(len(dealer), "8-or-more-cards") if dealer.total > 21 else None


def bust_it(player: Hand, dealer: Hand) -> str | None:
    """The dealer, who always plays the hand out, goes over 21 with so many cards. A player's
    natural settles the bet first."""
    return "player-natural" if player.is_natural else buster(dealer)


_BETS = (
    SideBet("perfect-pairs", "player", perfect_pairs, {"perfect": 25, "coloured": 12, "mixed": 6}),
    SideBet("royal-match", "player", royal_match, {"royal": 25, "suited": 2.5}),
    SideBet("over-13", "player", over_13, {"over": 1}),
    SideBet("under-13", "player", under_13, {"under": 1}),
    SideBet(
        "lucky-ladies",
        "player, dealer-two",
        lucky_ladies,
        {"queens-and-natural": 1000, "queens-of-hearts": 125}
        | {"matched-20": 19, "suited-20": 9, "any-20": 4},
    ),
    SideBet(
        "21+3",
        "player+upcard",
        three_card_poker,
        {"suited-trips": 100, "straight-flush": 40, "trips": 30, "straight": 10, "flush": 5},
    ),
    SideBet(
        "top-3", "player+upcard", top_3, {"suited-trips": 270, "straight-flush": 180, "trips": 90}
    ),
    SideBet(
        "lucky-lucky",
        "player+upcard",
        lucky_lucky,
        {"suited-777": 200, "suited-678": 100, "777": 50, "678": 30}
        | {"suited-21": 15, "21": 3, "20": 2, "19": 2},
    ),
    SideBet(
        "hot-3", "player+upcard", hot_3, {"777": 100, "suited-21": 20, "21": 4, "20": 2, "19": 1}
    ),
    SideBet(
        "match-the-dealer",
        "player, upcard",
        match_the_dealer,
        {"two-suited": 22, "one-of-each": 15, "suited": 11, "two-unsuited": 8, "unsuited": 4},
    ),
    SideBet(
        "buster",
        "dealer-hand",
        buster,
        dict(zip(_BUSTS.values(), (250, 50, 12, 4, 2, 2), strict=True)),
    ),
    SideBet(
        "bust-it",
        "player, dealer-hand",
        bust_it,
        dict(zip(_BUSTS.values(), (250, 100, 50, 9, 2, 1), strict=True)) | {"player-natural": 0},
    ),
)
NAMED_BETS = {bet.name: bet for bet in _BETS}


def checked_bet(bet: SideBet | str) -> SideBet:
    """Return the bet, or look up one that is typed, as in `Lucky Ladies` or `21+3=9,9,9,9,9`."""
    of_kind("the bet", bet, SideBet | str, "a SideBet, or a name such as '21+3'")
    if isinstance(bet, SideBet):
        return bet
    name, has_pays, pays = bet.partition("=")
    for named in _BETS:
        if _letters_and_digits(named.name) == _letters_and_digits(name):
            return with_pays(named, pays) if has_pays else named
    raise InputError(f"there is no side bet {name!r}: give one of {', '.join(NAMED_BETS)}")


def _letters_and_digits(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
