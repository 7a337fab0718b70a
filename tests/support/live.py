"""Live rounds on stacked cards, with a player who follows a script."""

import math

from bjlab.sim.live import Round
from bjlab.tables import Rules
from bjlab.tables.game.actions import LETTERS, Action
from bjlab.tables.game.cards import RANK_NAMES, parse_cards
from bjlab.tables.game.real_cards import Card, parse_real_cards


class Scripted:
    """Answers with the letters of `script`, and tells `watch` of each question before that."""

    def __init__(self, script, watch=lambda question, deal: None):
        self.left, self.watch = list(script.upper()), watch

    def _answer(self, question, deal):
        self.watch(question, deal)
        return self.left.pop(0)

    def surrenders_early(self, deal):
        return {"Y": True, "N": False}[self._answer("surrender", deal)]

    def insures(self, deal):
        return {"Y": True, "N": False}[self._answer("insure", deal)]

    def acts(self, deal):
        return Action(LETTERS.index(self._answer("act", deal)))


class Follower:
    """Plays a policy, as the simulator does."""

    def __init__(self, rules, policy, *, insures=False):
        self.game, self.actions, self.takes_insurance = policy.moves(rules), policy.actions, insures

    def surrenders_early(self, deal):
        return self.acts(deal) == Action.SURRENDER

    def insures(self, deal):
        return self.takes_insurance

    def acts(self, deal):
        return Action(self.actions[deal.sight, self.game.find(deal.hand.state)])


def play_live(shorthand, cards, script, *, funds=math.inf, **watching):
    """Play a round that must take just these cards, in the order of the deal, and these answers."""
    left = [Card(RANK_NAMES[rank], "♠") for rank in parse_cards(cards)]
    player = Scripted(script, **watching)
    deal = Round(Rules.parse(shorthand), lambda: left.pop(0), funds)
    deal.play(player)
    assert (left, player.left) == ([], [])
    return deal


class AsLogged:
    """Does what a log says. The actions that it has not yet taken are `left`, by hand."""

    def __init__(self, actions):
        self.left = [list(own) for own in actions.split("|")]

    def surrenders_early(self, deal):
        return self._takes("R")

    def insures(self, deal):
        return self._takes("I")

    def acts(self, deal):
        own = self.left[deal.hands.index(deal.hand)]
        return Action(LETTERS.index(own.pop(0))) if own else Action.STAND

    def _takes(self, letter):
        return self.left[0][:1] == [letter] and bool(self.left[0].pop(0))


def plays_live(rules, row):
    """Whether a logged round's cards, in their order, and its actions give the rest of its row."""
    cards, player = logged_cards(row.cards)[::-1], AsLogged(row.actions)
    try:
        deal = Round(rules, cards.pop)
        net = float(deal.play(player))
    except (IndexError, ValueError):  # It wants more cards, or an action is not legal.
        return False
    hands = [logged_cards(hand) for hand in row.hands.split("|")]
    return (
        (net, deal.dealer, cards) == (row.net, logged_cards(row.dealer), [])
        and [hand.cards for hand in deal.hands] == hands
        and all(own in ([], ["S"]) for own in player.left)
    )


def logged_cards(text):
    if text[-1].islower():
        return parse_real_cards(text)
    return [Card(RANK_NAMES[rank], "") for rank in parse_cards(text)]
