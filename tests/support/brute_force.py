"""A chart's EV in exact fractions, by dealing every card in every order.

It shares nothing with bjlab's engines: it reads only the fields of `Rules` and the chart's plays.
Cards are their pips, with 1 for an ace.
"""

from fractions import Fraction
from functools import cache


def points(cards):
    hard = sum(cards)
    return (hard + 10, True) if 1 in cards and hard <= 11 else (hard, False)


def mean(shoe, value):
    """The mean of `value(card, shoe without it)` over the next card."""
    return sum(
        Fraction(count, sum(shoe)) * value(at + 1, (*shoe[:at], count - 1, *shoe[at + 1 :]))
        for at, count in enumerate(shoe)
        if count
    )


def name(card):
    return "A" if card == 1 else str(card)


class BruteForce:
    def __init__(self, rules, chart):
        self.rules, self.chart = rules, chart
        self.go_on, self.dealer = cache(self.go_on), cache(self.dealer)

    def round_ev(self):
        return self.deal(self.rules.shoe, ())

    def deal(self, shoe, cards):
        peeks = self.rules.peek and self.rules.naturals
        if len(cards) < 3 + peeks:
            return mean(shoe, lambda card, rest: self.deal(rest, (*cards, card)))
        hand, dealer = (cards[0], cards[2]), (cards[1], *cards[3:])
        if self.is_natural(hand):
            return self.dealer(shoe, dealer, "natural")
        if self.choose(hand, dealer[0], 1) == "R":
            early = self.rules.surrender in ("early", "early-ten")
            return Fraction(-1, 2) if early else self.dealer(shoe, dealer, "surrender")
        if self.is_natural(dealer):
            return Fraction(-1)
        return self.go_on(shoe, dealer, hand, 0, 1, ())

    def is_natural(self, cards):
        return self.rules.naturals and sorted(cards) == [1, 10]

    def choose(self, hand, upcard, hands):
        rules, (total, soft) = self.rules, points(hand)
        two, split, pair = len(hand) == 2, hands > 1, len(hand) == 2 and hand[0] == hand[1]
        may_split = pair and hands < rules.split_hands
        if split and may_split and (hand[0] != 1 or rules.resplit_aces):
            return "P"
        if total >= 21 or (split and hand[0] == 1 and not rules.hit_split_aces):
            return "S"
        ranges = {"any": range(22), "9-11": (9, 10, 11), "10-11": (10, 11), "none": ()}
        offered = rules.surrender != "none" and (rules.surrender, upcard) != ("early-ten", 1)
        legal = {
            "S": True,
            "H": True,
            "D": two and total in ranges[rules.double] and (rules.das or not split),
            "P": may_split and not split,
            "R": two and not split and offered,
        }
        wanted = self.chart[f"pair {name(hand[0])}", name(upcard)] if pair and not split else ""
        wanted += self.chart[f"{'soft' if soft else 'hard'} {total}", name(upcard)]
        return next(letter for letter in wanted.upper() if legal[letter])

    def go_on(self, shoe, dealer, hand, waiting, hands, done):
        """Play `hand`, then `waiting` more split cards. `done` holds finished totals and bets."""

        def finish(shoe, cards, bet):
            finished = tuple(sorted((*done, (min(max(points(cards)[0], 16), 22), bet))))
            if waiting:
                return self.go_on(shoe, dealer, hand[:1], waiting - 1, hands, finished)
            return self.dealer(shoe, dealer, finished)

        def hit(card, rest):
            return self.go_on(
                rest, dealer, (hand[0], *sorted((*hand[1:], card))), waiting, hands, done
            )

        action = "H" if len(hand) == 1 else self.choose(hand, dealer[0], hands)
        if action == "P":
            return self.go_on(shoe, dealer, hand[:1], waiting + 1, hands + 1, done)
        if action == "D":
            return mean(shoe, lambda card, rest: finish(rest, (*hand, card), 2))
        return mean(shoe, hit) if action == "H" else finish(shoe, hand, 1)

    def dealer(self, shoe, cards, player):
        total, soft = points(cards)
        if len(cards) == 2 and player == "natural":
            return 0 if self.is_natural(cards) else self.rules.blackjack_pays
        if len(cards) == 2 and player == "surrender":
            return -1 if self.is_natural(cards) else Fraction(-1, 2)
        if total < 17 or (total == 17 and soft and self.rules.soft17 == "hit"):
            return mean(
                shoe, lambda card, rest: self.dealer(rest, tuple(sorted((*cards, card))), player)
            )
        total = 22 if self.is_natural(cards) else total * (total <= 21)
        return sum(bet * (-1 if own > 21 else (own > total) - (own < total)) for own, bet in player)
