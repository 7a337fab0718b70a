"""The cases that a game has, each with a script for a round that shows it.

    cells          each action of each cell             hard 16 v 10: surrender
    split hands    each action, wherever the hand is    split aces, hand 2 of 3, a pair: split
    settlements    each ending against the dealer's     insured, doubled, 20 v a natural under A
    the dealer     each total that is drawn to or not   the dealer has soft 17 in 2 cards

A case may be one that the rules forbid, such as a double against a natural that is peeked at. Only
playing its script tells.

There are three stages: find a short way to every kind of hand, group those hands into cases, and
play a script for each case from a stacked shoe.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import cycle, islice, product
from typing import NamedTuple, TypeVar

from ...tables.auditing.writing import Columns
from ...tables.game import definition
from ...tables.game.actions import DRAWS, LETTERS, Action
from ...tables.game.cards import (
    ACE,
    RANK_NAMES,
    RANKS,
    TEN,
    Cards,
    Rank,
    is_pair,
    show_cards,
    total_of,
)
from ...tables.game.dealer import dealer_ending, dealer_hits, is_natural
from ...tables.game.definition import (
    STIFF,
    Fate,
    Hand,
    ending,
    is_charlie,
    likeness,
    longest_told_apart,
    may_make_suited_bonus,
)
from ...tables.game.real_cards import PACK, Card, real_shoe
from ...tables.game.rules import Rules, is_infinite
from ...tables.game.sights import sights_of
from ...tables.strategy.cells import NO_ROW, PAIR_ROWS, hands_of, rows_consulted
from ..live import LiveHand, Round
from ..runtime.streams import generator, random_order
from .deal import last_letter

_BESIDE_A_HAND = 3  # Cards: the dealer's two, and one that was split off
_INSURE = "I"
_STAND = LETTERS[Action.STAND]
_SURRENDER = LETTERS[Action.SURRENDER]
_SUITINGS = {" in mixed suits": "♠♥♦", " in hearts": "♥", " in spades": "♠"}
# A hand that is settled already is played against only these endings of the dealer's, and naturals.
_FEW_ENDINGS = ("20", "22")
_INSURANCE_LOST = "19"  # One ending stands for all that lose the insurance.

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


class Turn(NamedTuple):
    """The player's turn so far."""

    hand: Hand = Hand()  # The one in play
    waiting: tuple[Hand, ...] = ()  # Those that were split off, the next first
    cards: Cards = ()  # Of all the hands, as they were drawn
    choices: str = ""  # A letter for each action that was not the only one


def _find_turns(rules: Rules) -> list[Turn]:
    """Find a way to each kind of hand that has two cards or more, the shortest first.

    Hands that the rules cannot tell apart are of one kind. A small shoe may not hold the first way
    that is found, beside the dealer's cards, so there each set of cards is a kind.
    """
    longest = max(3, longest_told_apart(rules))
    is_small = not is_infinite(rules) and min(rules.counts) < longest + _BESIDE_A_HAND

    def kind(turn: Turn) -> Hashable:
        cards = turn.hand.cards
        place = (turn.hand.hands, len(turn.waiting)) if len(cards) <= 2 else None
        held = tuple(sorted(cards)) if is_small and len(cards) <= longest else None
        return likeness(rules, turn.hand), turn.hand.surrendered, place, held

    turns = _breadth_first(Turn(), partial(_turns_after, rules), kind)
    return [turn for turn in turns if len(turn.hand.cards) >= 2]


def _find_dealers_hands(rules: Rules) -> list[Cards]:
    """Find the dealer's hands of two cards or more, finished or not, the shortest first."""

    def kind(cards: Cards) -> Cards:  # Only in two cards does it matter which is the upcard.
        return cards if len(cards) <= 2 else tuple(sorted(cards))

    def after(cards: Cards) -> Iterator[Cards]:
        if dealer_hits(rules, total_of(cards)):
            yield from (more for card in RANKS if _shoe_holds(rules, more := (*cards, card)))

    return [cards for cards in _breadth_first((), after, kind) if len(cards) >= 2]


def _actions_open(rules: Rules, turn: Turn) -> tuple[Action, ...]:
    """Return the actions that are legal against some upcard. None allows more than a ten does."""
    return definition.actions(rules, turn.hand, TEN)


def _choose(rules: Rules, turn: Turn, action: Action) -> Turn:
    """Add an action to a turn's choices, without taking it yet."""
    is_choice = len(_actions_open(rules, turn)) > 1
    return turn._replace(choices=turn.choices + LETTERS[action]) if is_choice else turn


def _shoe_holds(rules: Rules, cards: Cards) -> bool:
    counts = rules.counts
    return is_infinite(rules) or all(cards.count(card) <= counts[card] for card in cards)


def _turns_after(rules: Rules, turn: Turn) -> Iterator[Turn]:
    for action in _actions_open(rules, turn):
        hand, waiting, cards, choices = _choose(rules, turn, action)
        if action in DRAWS:
            for card in RANKS:
                if _shoe_holds(rules, more := (*cards, card)):
                    yield Turn(definition.step(rules, hand, action, card), waiting, more, choices)
        elif action == Action.SPLIT:
            kept, added = definition.split(rules, hand)
            yield Turn(kept, (added, *waiting), cards, choices)
        elif action == Action.SURRENDER:
            yield Turn(definition.step(rules, hand, action), waiting, cards, choices)
        elif waiting:
            yield Turn(waiting[0]._replace(hands=hand.hands), waiting[1:], cards, choices)


def _breadth_first(
    start: T, after: Callable[[T], Iterable[T]], kind: Callable[[T], Hashable]
) -> list[T]:
    """Search from `start`, and keep the first item of each kind that is met."""
    kept = [start]
    kinds = {kind(start)}
    for item in kept:  # The list grows as new kinds are met.
        for later in after(item):
            if (later_kind := kind(later)) not in kinds:
                kinds.add(later_kind)
                kept.append(later)
    return kept


class Script(NamedTuple):
    """How a round begins. Beyond it any cards may come, and the player stands."""

    cards: Cards  # The player's, as they are drawn
    choices: str
    dealer: Cards
    suits: str = ""  # Of the player's cards, in turn. Empty for any.


class Case(NamedTuple):
    name: str
    turns: Sequence[Turn]  # Any of them shows it, against any of the dealer's hands.
    dealers: Sequence[Cards]
    suits: str = ""


def _find_scripts(rules: Rules) -> Iterator[tuple[str, Script]]:
    """Yield each case's name, and the first script for it whose cards the shoe holds."""
    turns = _find_turns(rules)
    dealers = _find_dealers_hands(rules)
    starts = [cards for cards in dealers if len(cards) == 2]
    # A natural may end the round, so it comes last. A stiff hand goes on to draw.
    starts.sort(key=lambda start: (is_natural(rules, start), abs(total_of(start).points - STIFF)))
    cases = (
        *_cells(rules, turns, starts),
        *_split_hands(rules, turns, starts),
        *_settlements(rules, turns, dealers),
        *_dealers_totals(rules, turns, dealers),
    )
    for case in cases:
        for turn, dealer in product(case.turns, case.dealers):
            if _shoe_holds(rules, turn.cards + dealer):
                yield case.name, Script(turn.cards, turn.choices, dealer, case.suits)
                break


def _cells(rules: Rules, turns: list[Turn], starts: list[Cards]) -> Iterator[Case]:
    choices = defaultdict(list)
    for turn in turns:
        first, by_total = rows_consulted(rules, turn.hand)
        # Some totals, such as hard 4, are dealt only as a pair.
        rows = (first, by_total) if first in PAIR_ROWS else (first,)
        actions = _actions_open(rules, turn)
        if len(actions) <= 1:
            continue
        for row, action in product(rows, actions):
            if row != NO_ROW and (action != Action.SPLIT or row in PAIR_ROWS):
                choices[row, action].append(_choose(rules, turn, action))
    sights = sights_of(rules)
    hands = hands_of(rules)
    columns = _grouped(starts, lambda start: sights.name(sights.of_start.item(start)))
    for (row, action), column in product(sorted(choices), sights.columns):
        name = f"{hands[row]} v {column}: {action!s}"
        yield Case(name, choices[row, action], columns.get(column, ()))


def _split_hands(rules: Rules, turns: list[Turn], starts: list[Cards]) -> Iterator[Case]:
    choices = defaultdict(list)
    for turn in turns:
        hand = turn.hand
        if hand.is_split and len(hand.cards) == 2:
            kind = "split aces" if hand.is_split_ace else "split"
            place = f"hand {hand.hands - len(turn.waiting)} of {hand.hands}"
            words = f"{kind}, {place}, {'a pair' if is_pair(hand.cards) else 'no pair'}"
            for action in _actions_open(rules, turn):
                choices[f"{words}: {action!s}"].append(_choose(rules, turn, action))
    for name in sorted(choices):
        yield Case(name, choices[name], starts)
    busting = [Turn(cards=(card, card, *[TEN] * 4), choices="PHH") for card in RANKS[:ACE]]
    yield Case("split, both hands bust", busting, starts)


def _settlements(rules: Rules, turns: list[Turn], dealers: list[Cards]) -> Iterator[Case]:
    finished = [cards for cards in dealers if not dealer_hits(rules, total_of(cards))]
    faced = _grouped(finished, partial(_dealers_ending, rules))
    under_ace = [cards for cards in finished if cards[0] == ACE]
    insured_against = _grouped(under_ace, partial(_dealers_ending, rules))
    for words, alike in _grouped(turns, lambda turn: _players_ending(rules, turn.hand)).items():
        hand = alike[0].hand
        waits = ending(rules, hand).fate == Fate.WAITS
        suitings = _SUITINGS if _has_cards_of_suited_bonus(rules, hand) else {"": ""}
        for (in_suits, suits), dealer in product(suitings.items(), sorted(faced)):
            if waits or dealer in _FEW_ENDINGS or is_natural(rules, faced[dealer][0]):
                yield Case(f"{words}{in_suits} v {dealer}", alike, faced[dealer], suits)
        insured = [turn._replace(choices=_INSURE + turn.choices) for turn in alike]
        for dealer, cards in insured_against.items():
            if dealer == _INSURANCE_LOST or is_natural(rules, cards[0]):
                yield Case(f"insured, {words} v {dealer}", insured, cards)


def _dealers_totals(rules: Rules, turns: list[Turn], dealers: list[Cards]) -> Iterator[Case]:
    standing = [t for t in turns if not t.choices and ending(rules, t.hand).fate == Fate.WAITS]
    standing.sort(key=lambda turn: abs(turn.hand.total.points - 18))  # It may win, tie or lose.
    for words, alike in _grouped(dealers, _dealers_total).items():
        yield Case(f"the dealer has {words}", standing, alike)


def _players_ending(rules: Rules, hand: Hand) -> str:
    """Name an ending, as in `split, doubled, 20`. Hands that may be paid differently differ."""
    marks = {
        "split ace" if hand.is_split_ace else "split": hand.is_split,
        "added hand": not hand.first and rules.natural_takes == "original",
        "free": hand.free,
        "doubled for free" if hand.doubled_for_free else "doubled": hand.doubles == 1,
        f"doubled {hand.doubles} times": hand.doubles > 1,
        "Charlie": is_charlie(rules, hand) and not hand.total.bust,
    }
    return ", ".join([mark for mark, applies in marks.items() if applies] + [_outcome(rules, hand)])


def _outcome(rules: Rules, hand: Hand) -> str:
    fate = ending(rules, hand).fate
    points = hand.total.points
    if fate not in (Fate.WAITS, Fate.WON):
        return "a natural" if fate == Fate.NATURAL else fate.name.lower()
    if _has_cards_of_suited_bonus(rules, hand):
        return show_cards(sorted(hand.cards))
    if rules.bonuses and points == 21:
        return f"21 in {len(hand.cards)} cards"
    return str(points) if points > STIFF else f"{STIFF} or less"


def _has_cards_of_suited_bonus(rules: Rules, hand: Hand) -> bool:
    return rules.bonuses and hand.total.points == 21 and may_make_suited_bonus(hand)


def _dealers_ending(rules: Rules, cards: Cards) -> str:
    points, natural = dealer_ending(rules, cards)
    if natural:
        return f"a natural under {RANK_NAMES[cards[0]]}"
    return str(points) if points <= 22 else "23 or more"


def _dealers_total(cards: Cards) -> str:
    total = total_of(cards)
    ace = " with an ace" if ACE in cards and not total.soft else ""
    return f"{total}{ace} in {'2 cards' if len(cards) == 2 else '3 cards or more'}"


def _grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


class _ImpossibleError(Exception):
    """The rules or the shoe do not allow what a script has."""


def covering_rounds(rules: Rules, *, suits: bool) -> Columns:
    """Return a log with a round for each case that can happen. It is the same every time."""
    shoe = _StackedShoe(rules)
    spell = _in_letters if suits else _in_ranks
    log = defaultdict(list)
    for name, script in _find_scripts(rules):
        try:
            deal, player = _play(rules, script, shoe)
        except _ImpossibleError:
            continue
        log["shoe"].append(len(log["shoe"]) + 1)
        log["cards"].append(spell(shoe.dealt))
        log["dealer"].append(spell(deal.dealer))
        log["hands"].append("|".join(spell(hand.cards) for hand in deal.hands))
        log["actions"].append(player.logged(deal))
        log["net"].append(float(deal.payoff))
        log["covers"].append(name)
    return dict(log)


def _play(rules: Rules, script: Script, shoe: "_StackedShoe") -> tuple[Round, "_ScriptedPlayer"]:
    shoe.refill()
    suits = cycle(script.suits or [None])
    players = [shoe.take(rank, next(suits)) for rank in script.cards]
    dealers = [shoe.take(rank) for rank in script.dealer]
    deal = Round(rules, shoe.dealing(players), draw_for_dealer=shoe.dealing(dealers))
    player = _ScriptedPlayer(script.choices)
    deal.play(player)
    if players or dealers or player.choices:  # The round ended before the script did.
        raise _ImpossibleError
    return deal, player


class _StackedShoe:
    """A shoe that gives whatever card is asked for, if that is left."""

    def __init__(self, rules: Rules) -> None:
        self._held = Counter(real_shoe(rules))
        self._is_infinite = is_infinite(rules)
        # Going round one mixed pack gives a variety of cards, where a script leaves them open.
        self._mixed = cycle([PACK[place] for place in random_order(generator((0,)), len(PACK))])
        self.refill()

    def refill(self) -> None:
        self._taken: list[Card] = []
        self.dealt: list[Card] = []

    def take(self, rank: Rank | None = None, suit: str | None = None) -> Card:
        for card in islice(self._mixed, len(PACK)):
            if rank in (None, card.rank) and suit in (None, card.suit) and self._has(card):
                self._taken.append(card)
                return card
        raise _ImpossibleError

    def dealing(self, taken: list[Card]) -> Callable[[], Card]:
        """Return a function that draws the cards of `taken`, emptying it, and then any cards."""

        def draw() -> Card:
            self.dealt.append(taken.pop(0) if taken else self.take())
            return self.dealt[-1]

        return draw

    def _has(self, card: Card) -> bool:
        return self._held[card] > (0 if self._is_infinite else self._taken.count(card))


class _ScriptedPlayer:
    """A `Player` who makes these choices, and then stands."""

    def __init__(self, choices: str) -> None:
        self.choices = choices
        self._letters: dict[LiveHand, str] = defaultdict(str)

    def surrenders_early(self, deal: Round) -> bool:
        return self._chooses(_SURRENDER)

    def insures(self, deal: Round) -> bool:
        if self.choices == _INSURE + _SURRENDER and deal.offers_early_surrender:
            raise _ImpossibleError  # Such a hand has left before insurance is offered.
        return self._chooses(_INSURE)

    def acts(self, deal: Round) -> Action:
        for action in deal.actions:
            if self._chooses(LETTERS[action]):
                self._letters[deal.hand] += LETTERS[action].strip(_STAND + _SURRENDER)
                return action
        if self.choices:
            raise _ImpossibleError
        return Action.STAND

    def logged(self, deal: Round) -> str:
        """Spell the actions that were taken, as a log has them."""
        endings = [deal.ending_of(hand) for hand in deal.hands]
        is_stopped = deal.peeked and deal.dealer_ending.natural
        insured = _INSURE if deal.insured else ""
        if is_stopped and endings[0].fate != Fate.SURRENDERED:
            return insured
        hands = zip(deal.hands, endings, strict=True)
        return insured + "|".join(self._letters[hand] + last_letter(end) for hand, end in hands)

    def _chooses(self, letter: str) -> bool:
        is_next = self.choices.startswith(letter)
        self.choices = self.choices.removeprefix(letter)
        return is_next


def _in_letters(cards: Iterable[Card]) -> str:
    return " ".join(card.in_letters for card in cards)


def _in_ranks(cards: Iterable[Card]) -> str:
    return " ".join(RANK_NAMES[card.rank] for card in cards)
