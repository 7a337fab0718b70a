"""Two witnesses for the counting kernels: a plain player, and a log of every round."""

import numpy as np

from bjlab.sim import many_seats
from bjlab.sim.counting.counter import (
    build_counter,
    counters_guesses,
    deal_round,
    insurance_payoff_of,
    level_of,
    new_places,
)
from bjlab.sim.counting.seated import seat_player
from bjlab.sim.engine.dealing import advance, new_shoes, to_cut_card
from bjlab.sim.engine.luck import new_luck
from bjlab.sim.engine.tally import Tally
from bjlab.sim.one_seat import play_by_count
from bjlab.sim.runtime.jit import kernel
from bjlab.tables.game.actions import Action, actions_of
from bjlab.tables.game.cards import ACE, TEN, total_of
from bjlab.tables.game.dealer import dealer_hits, is_natural
from bjlab.tables.game.definition import Hand, actions
from bjlab.tables.strategy.cells import HANDS, UPCARDS, dealt_row, total_row

from .stacked import stacked_shoes


class PlainCounter:
    """Plays a list of cards one at a time, and counts each only as it is turned face up."""

    def __init__(self, rules, strategy, cards, *, spots=1, others=()):
        self.rules, self.strategy, self.charts, self.spots = rules, strategy, {}, spots
        self.seats = [*others, *[strategy] * spots]  # Each one's strategy
        self.cards, self.dealt, self.seen = list(cards), 0, []

    def count(self):
        system, size = self.strategy.system, len(self.cards)
        running = system.initial_count(size) + system.by_rank[self.seen].sum()
        return int(system.count(running, size - len(self.seen)))

    def draw(self, *, face_up=True):
        self.dealt += 1
        self.seen += self.cards[self.dealt - 1 : self.dealt] if face_up else []
        return self.cards[self.dealt - 1]

    def choose(self, hand, upcard, hands, strategy, count):
        legal = actions(self.rules, Hand(tuple(hand), hands), upcard)
        if (id(strategy), count) not in self.charts:
            self.charts[id(strategy), count] = strategy.at(count).plays
        plays = self.charts[id(strategy), count]
        if hands > 1 and Action.SPLIT in legal:
            cell = HANDS[dealt_row(hand)], UPCARDS[upcard]
            has_index = any(index[:2] == cell for index in strategy.indices)
            if not has_index or Action.SPLIT in actions_of(plays[dealt_row(hand)][upcard]):
                return Action.SPLIT
        if Action.HIT not in legal:
            return Action.STAND
        rows = [dealt_row(hand)] * (hands == 1 and len(hand) == 2) + [total_row(total_of(hand))]
        wanted = (action for row in rows for action in actions_of(plays[row][upcard]))
        return next(action for action in wanted if action in legal)

    def play_hands(self, dealt, upcard, strategy, first_count):
        """Each finished hand, with its bet. A surrendered hand has none."""
        waiting, finished, counts = [dealt], [], [first_count]
        while waiting:
            hand = waiting.pop()
            hand += (self.draw(),) if len(hand) == 1 else ()
            count = counts.pop() if counts else self.count()
            action = self.choose(hand, upcard, 1 + len(waiting) + len(finished), strategy, count)
            if action == Action.SPLIT:
                waiting += [hand[:1], hand[:1]]
            elif action == Action.HIT:
                waiting.append((*hand, self.draw()))
            elif action == Action.DOUBLE:
                finished.append(((*hand, self.draw()), 2))
            else:
                finished.append((hand, None if action == Action.SURRENDER else 1))
        return finished

    def play_round(self):
        """What the player's spots win together."""
        rules, threshold = self.rules, self.strategy.insurance
        firsts, upcard = [self.draw() for _ in self.seats], self.draw()
        pairs, at_deal = [(first, self.draw()) for first in firsts], self.count()
        insured = (
            rules.naturals and upcard == ACE and threshold is not None and at_deal >= threshold
        )
        hole = self.draw(face_up=False) if rules.peek and rules.naturals else None
        early = rules.surrender == "early" or (rules.surrender == "early-ten" and upcard != ACE)
        before_peek, played = early and hole is not None and upcard in (ACE, TEN), []
        for dealt, strategy in zip(pairs, self.seats, strict=True):
            count = at_deal if before_peek else self.count()
            gives_up = early and self.choose(dealt, upcard, 1, strategy, count) == Action.SURRENDER
            stopped = is_natural(rules, (upcard, hole)) and not gives_up
            hands = [(dealt, 1)] if stopped else self.play_hands(dealt, upcard, strategy, count)
            played.append((dealt, hands, insured and not (gives_up and before_peek)))
        dealer = (upcard, self.draw() if hole is None else hole)
        self.seen += [] if hole is None else [hole]
        live = any(self.waits(dealt, hands) for dealt, hands, _ in played)
        while live and dealer_hits(rules, total_of(dealer)):
            dealer += (self.draw(),)
        return sum(
            self.settle(dealt, hands, dealer, early)
            + has * (1 if is_natural(rules, tuple(dealer)) else -0.5)
            for dealt, hands, has in played[-self.spots :]
        )

    def waits(self, dealt, hands):
        standing = any(bet and not total_of(hand).bust for hand, bet in hands)
        return standing and not is_natural(self.rules, tuple(dealt))

    def settle(self, dealt, hands, dealer, early):
        natural = is_natural(self.rules, tuple(dealer))
        if is_natural(self.rules, tuple(dealt)):
            return 0 if natural else float(self.rules.blackjack_pays)
        if hands[0][1] is None:
            return -1 if natural and not early else -0.5
        live = [(total_of(hand).points, bet) for hand, bet in hands if not total_of(hand).bust]
        target = 22 if natural else 0 if total_of(dealer).bust else total_of(dealer).points
        lost = sum(bet for hand, bet in hands if total_of(hand).bust)
        return sum(bet * np.sign(points - target) for points, bet in live) - lost


def play_cards(rules, strategy, cards, *, rounds=1, dealt=0):
    """The payoffs at each count that a round was dealt at, and how many cards are then out."""
    counter, shoes = build_counter(rules, strategy), stacked_shoes(rules, cards, dealt=dealt)
    tally = Tally(*play_by_count(counter, shoes, rounds)[:-1])
    return _by_count(counter, tally), shoes.lanes["dealt"][0]


def play_cards_at_table(rules, strategy, seating, cards, *, rounds=1):
    """The same, by the kernel for several seats."""
    shoes = stacked_shoes(rules, cards)
    seats, counter, places = seat_player(rules, strategy, seating, shoes)
    luck = new_luck(counters_guesses(rules, strategy), shoes.pack)  # One kernel fewer
    tally = Tally(*many_seats.play(seats, counter, places, shoes, rounds, luck)[:-2])
    return _by_count(counter, tally), shoes.lanes["dealt"][0]


def _by_count(counter, tally):
    payoffs = zip(counter.scale.counts, tally.rounds, tally.ev.mean * tally.rounds, strict=False)
    return {count: round(total, 9) for count, n, total in payoffs if n}


def log_rounds(rules, strategy, rounds, key, *, penetration=0.75):
    """The count before each round, and its payoff, from the shoes that a batch would deal."""
    counter = build_counter(rules, strategy)
    shoes = new_shoes(rules, to_cut_card(rules, penetration), rounds, key)
    levels, payoffs = np.zeros(rounds, int), np.zeros(rounds)
    _log_rounds(counter, shoes, new_places(counter, shoes), levels, payoffs)
    return counter.scale.counts[levels], payoffs


@kernel
def _log_rounds(counter, shoes, places, levels, payoffs):
    for played in range(len(levels)):
        turn = played % len(shoes.lanes)
        lane, cards = shoes.lanes[turn], shoes.cards[turn]
        own = places[turn]
        dealt = deal_round(counter.machine, counter, shoes, lane, cards, own, None)
        side = insurance_payoff_of(counter, cards, own, lane.dealt, 1, dealt.hands, dealt.dealer)
        levels[played], payoffs[played] = level_of(counter, own, lane.dealt), dealt.payoff + side
        advance(lane, dealt.end)
