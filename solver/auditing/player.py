"""The player's side of a logged round, replayed through the states of the game."""

from collections import Counter
from enum import StrEnum
from functools import lru_cache
from itertools import chain, combinations_with_replacement, starmap
from struct import Struct
from typing import NamedTuple
from zlib import crc32

from ...sim.auditing.ranks import NO_CARD
from ...tables.auditing.log import DECLINE, INSURE
from ...tables.game.actions import DRAWS, LETTERS, Action
from ...tables.game.cards import RANK_NAMES, Cards, Rank, is_pair, show_cards, total_of
from ...tables.game.definition import may_insure, most_hands
from ...tables.game.fields import MAX_SPLIT_HANDS
from ...tables.game.hole_groups import HIDDEN
from ...tables.game.rules import Rules
from ...tables.game.states import Moves

# A step's action may also be to take insurance, or to decline it.
INSURES = len(Action)
DECLINES = INSURES + 1

_PACKED_STEP = Struct("=iii")  # As a record of `STEP`
_ACTION_OF = dict(zip(LETTERS, Action, strict=True))
_STAND = LETTERS[Action.STAND]
_HIT = LETTERS[Action.HIT]
_SPLIT = LETTERS[Action.SPLIT]


class Breach(StrEnum):
    """The kinds of fault."""

    ACTION = "illegal action"
    MISMATCH = "cards do not fit the actions"
    PEEK = "play after a natural"
    DEALER_DREW = "dealer drew"
    DEALER_STOPPED = "dealer stopped"
    PAYOUT = "wrong payout"
    OVERDEALT = "card dealt too often"


class Fault(NamedTuple):
    kind: Breach
    reason: str


def dealt_too_often(card: str, held: int) -> Fault:
    reason = f"the shoe holds {held} of {card}, and all had been dealt since the shuffle"
    return Fault(Breach.OVERDEALT, reason)


class Stakes(NamedTuple):
    """All that settlement needs to know of the player."""

    endings: tuple[int, ...]  # [hand]
    three_cards: tuple[bool, ...]  # [hand]
    insured: bool


class Play(NamedTuple):
    """The player's side of one round, replayed."""

    steps: bytes  # Of `STEP`. The first two bring the first two cards, and every card has one.
    stakes: Stakes
    heeds_peek: bool  # False if the hand is settled before a peek, whatever that would find
    fault: Fault | None


class _IllegalError(Exception):
    """Ends a replay. Its arguments are those of a `Fault`."""


def replay_player(
    rules: Rules,
    game: Moves,
    hands: tuple[Cards, ...],
    actions: tuple[str, ...],
    upcard: Rank,
    stopped: bool,
) -> Play:
    """Follow the hands as far as they are legal. `stopped` says that a peek found a natural."""
    seat = _Seat(rules, game, hands, upcard)
    fault = None
    try:
        seat.play(actions, stopped=stopped)
    except _IllegalError as error:
        fault = Fault(*error.args)
        seat.take_the_rest()
    steps = b"".join(starmap(_PACKED_STEP.pack, seat.steps))
    stakes = Stakes(tuple(seat.endings), tuple([len(hand) == 3 for hand in hands]), seat.insured)
    return Play(steps, stakes, _heeds_peek(game, seat.at_peek), fault)


@lru_cache(maxsize=1024)
def _heeds_peek(game: Moves, ending: int) -> bool:
    """Whether the dealer's cards could change what a hand with this ending is paid."""
    return len(set(game.payoffs[ending].tolist())) > 1


class _Seat:
    """Follows one round's hands from state to state, and keeps each step."""

    def __init__(self, rules: Rules, game: Moves, hands: tuple[Cards, ...], upcard: Rank) -> None:
        self.rules = rules
        self.game = game
        self.hands = hands
        self.upcard = upcard
        # A step is (state, action, card). The first card's state and action are only fillers.
        self.steps: list[tuple[int, int, int]] = [(0, Action.STAND, hands[0][0])]
        self.endings: list[int] = []
        self.insured = False
        self.dealt = hands[0][:2] if len(hands) == 1 else (hands[0][0], hands[1][0])
        self.opening = self._draw(game.dealt.item(self.dealt[0]), Action.HIT, self.dealt[1])
        self.at_peek = game.ends.item(self.opening, Action.STAND)  # Its ending, if stopped there

    def play(self, actions: tuple[str, ...], *, stopped: bool) -> None:
        letters = [hand.replace(INSURE, "").replace(DECLINE, "") for hand in actions]
        if any(letters[len(self.hands) :]):
            raise _IllegalError(Breach.MISMATCH, "there are actions for more hands than there are")
        if letters[0] == LETTERS[Action.SURRENDER] and len(self.hands) == 1:
            self._require(self.opening, Action.SURRENDER, self.dealt)
            self.at_peek = self.game.stopped.item(self.opening, Action.SURRENDER)
        if INSURE in "".join(actions):
            self._insure()
        elif self.rules.hole_card != HIDDEN and self._may_insure():
            self.steps.append((self.opening, DECLINES, NO_CARD))
        if stopped:
            self._stop()
        elif len(self.hands) == 1:
            self._play_hand(self.opening, self.hands[0], letters[0])
        else:
            padded = letters + [""] * len(self.hands)
            self._play_split(padded[: len(self.hands)])

    def take_the_rest(self) -> None:
        """Give a step, which leads nowhere, to each card that the replay did not come to."""
        rest = Counter(chain(*self.hands)) - Counter(card for _, _, card in self.steps)
        one_card = self.game.dealt.item(self.dealt[0])
        self.steps += [(one_card, Action.STAND, card) for card in rest.elements()]

    def _may_insure(self) -> bool:
        return may_insure(self.rules, self.game.endings[self.at_peek], self.upcard)

    def _insure(self) -> None:
        if not self._may_insure():
            raise _IllegalError(Breach.ACTION, "this hand is not offered insurance")
        self.insured = True
        self.steps.append((self.opening, INSURES, NO_CARD))

    def _stop(self) -> None:
        if sum(map(len, self.hands)) > 2:
            raise _IllegalError(Breach.PEEK, "the peek should have ended the round at two cards")
        self.endings.append(self.at_peek)

    def _play_split(self, letters: list[str]) -> None:
        pair_rank = self.dealt[0]
        hands_so_far = 2
        self._require(self.opening, Action.SPLIT, self.dealt)
        self.steps.append((self.opening, Action.SPLIT, NO_CARD))
        resplits = _marked_resplits(letters) or _guess_resplits(self.hands)
        for place, (cards, hand_letters) in enumerate(zip(self.hands, letters, strict=True)):
            if cards[0] != pair_rank or len(cards) < 2:
                wanted = f"its {RANK_NAMES[pair_rank]}, and then a card or more"
                raise _IllegalError(Breach.MISMATCH, f"each split hand should be {wanted}")
            for _ in range(resplits[place]):
                state = self._second_card(place, hands_so_far, pair_rank)
                self._require(state, Action.SPLIT, (pair_rank, pair_rank), hands_so_far)
                self.steps.append((state, Action.SPLIT, NO_CARD))
                hands_so_far += 1
            state = self._second_card(place, hands_so_far, cards[1])
            self._play_hand(state, cards, _from_second_card(hand_letters, cards))

    def _second_card(self, place: int, hands_so_far: int, card: Rank) -> int:
        """Deal a split hand its second card, and return its state."""
        pair_rank = self.dealt[0]
        is_added = int(place > 0)
        has_room = int(hands_so_far < most_hands(self.rules, pair_rank))
        one_card = self.game.split_cards.item(is_added, has_room, pair_rank)
        return self._draw(one_card, Action.HIT, card)

    def _play_hand(self, state: int, cards: Cards, letters: str) -> None:
        """Play on from a hand's second card."""
        held = 2
        last = Action.STAND
        letters = letters.removesuffix(_STAND)
        for place, letter in enumerate(letters, 1):
            action = _ACTION_OF[letter]
            self._require(state, action, cards[:held], len(self.hands))
            if action in DRAWS and held < len(cards):
                state = self._draw(state, action, cards[held])
                held += 1
            elif action == Action.SURRENDER and place == len(letters):
                last = action
            else:
                raise _mismatch(cards, letters)
        if held < len(cards):
            raise _mismatch(cards, letters)
        self._require(state, last, cards, len(self.hands))
        self.steps.append((state, last, NO_CARD))
        self.endings.append(self.game.ends.item(state, last))

    def _draw(self, state: int, action: Action, card: Rank) -> int:
        self.steps.append((state, action, card))
        return self.game.after.item(state, action, card)

    def _require(self, state: int, action: Action, cards: Cards, hands: int = 1) -> None:
        """End the replay unless the action is legal. The cards and hands are for the message."""
        if self.game.legal.item(self.upcard, state, action):
            return
        names = [str(a) for a in Action if self.game.legal[self.upcard, state, a]]
        legal = " or ".join(", ".join(names).rsplit(", ", 1))
        among = f", one of {hands} hands" if hands > 1 else ""
        hand = f"{show_cards(cards)} ({total_of(cards)}{among})"
        raise _IllegalError(Breach.ACTION, f"{hand} may {legal}, but not {action!s}")


def _marked_resplits(letters: list[str]) -> list[int] | None:
    """Count how often each hand split again, if a P marks every split."""
    hands = len(letters)
    splits = [hand.count(_SPLIT) for hand in letters]
    each_was_made = all(sum(splits[:place]) >= place for place in range(hands))
    resplits = [splits[0] - 1, *splits[1:]]  # The first hand's first P is the opening split.
    return resplits if sum(splits) == hands - 1 and each_was_made else None


def _guess_resplits(hands: tuple[Cards, ...]) -> list[int]:
    """Guess how often each hand split again, from the equally likely orders that the cards allow.

    Always taking the first order would bias the tests, by dealing the pair's rank too early. A
    checksum of the cards chooses, so that one log always gets one verdict.
    """
    resplits = len(hands) - 2
    if len(hands) > MAX_SPLIT_HANDS:  # A fault, and too many orders to list
        return [resplits] + [0] * (resplits + 1)
    # A hand that kept a pair came after the last resplit.
    last = next((place for place, hand in enumerate(hands) if is_pair(hand[:2])), resplits)
    orders = [  # Each lists the hand that made each resplit, which must have existed by then.
        makers
        for makers in combinations_with_replacement(range(last + 1), resplits)
        if all(maker < 2 + earlier for earlier, maker in enumerate(makers))
    ]
    chosen = orders[crc32(bytes(chain(*hands))) % len(orders)]
    return [chosen.count(place) for place in range(len(hands))]


def _from_second_card(letters: str, cards: Cards) -> str:
    """Strip a split hand's letters of its splits, and of any hit that brought its second card."""
    letters = letters.lstrip(_SPLIT)
    draws = sum(_ACTION_OF[letter] in DRAWS for letter in letters)
    return letters.removeprefix(_HIT) if draws == len(cards) - 1 else letters


def _mismatch(cards: Cards, letters: str) -> _IllegalError:
    reason = f"the actions {letters or _STAND} cannot make the hand {show_cards(cards)}"
    return _IllegalError(Breach.MISMATCH, reason)
