"""One pass over a log: its faults, its cards, its mistakes and its money, in flat memory."""

import numpy as np

from ...sim.auditing.ranks import FOLLOWED, NO_CARD, ROUND, STEP, follow_cards, new_ledger, new_shoe
from ...tables.auditing.log import Rounds
from ...tables.auditing.record_batches import Coded
from ...tables.game.cards import RANK_NAMES
from ...tables.game.rules import Rules
from .fairness import Bets, Faces, Pattern, Repeats, judge_clumps, new_totals
from .findings import Finding
from .payouts import Paying
from .player import Breach, Fault, Play, dealt_too_often
from .replay import Referee, Replayed
from .values import Mistakes, values_of

Faults = list[tuple[int, Fault]]  # Each with its row in a batch, in that order


class Tally:
    """All that an audit keeps of a log. It is given the rounds a batch at a time."""

    def __init__(self, rules: Rules, paying: Paying) -> None:
        self.rules = rules
        self.paying = paying
        self.values = values_of(rules)
        self.rounds = 0
        self.inferred = 0  # Rounds with no actions
        self.unpriced = 0  # Those of them that fit no play, or several
        self.bet = 0.0
        self.net = 0.0
        self.findings: dict[Breach, Finding] = {}
        self.mistakes = Mistakes(self.values)
        self.ledger = new_ledger()
        self.bets = Bets()
        self._referee = Referee(rules, self.values.game, paying)
        self._shoe = new_shoe(rules)
        self._faces = Faces(rules)
        self._repeats = Repeats()
        self._last_shoe: object = None

    def add(self, rounds: Rounds) -> Faults:
        """Take in a batch of rounds, and return its faults."""
        replayed = self._referee.replay(rounds)
        shuffled = self._find_shuffles(rounds)
        steps, lengths = _steps(replayed.plays)
        self._price_choices(rounds, replayed, steps, lengths)
        if replayed.foreseen is not replayed.plays:
            steps, lengths = _steps(replayed.foreseen)
        overdealt = self._score_cards(rounds, replayed.foreseen, steps, lengths, shuffled)
        overdealt = self._faces.add(rounds, shuffled) | overdealt
        faults = sorted([*replayed.faults.items(), *overdealt.items()], key=lambda item: item[0])
        for row, fault in faults:
            if fault.kind not in self.findings:
                self.findings[fault.kind] = Finding(rounds, row, fault)
            self.findings[fault.kind].add(rounds, row)
        self.rounds += len(rounds.line)
        self.inferred += rounds.actions.map(lambda actions: actions is None).array().sum()
        self.unpriced += np.count_nonzero(~replayed.is_sure)
        self.bet += rounds.bet.array().sum()
        self.net += rounds.net.array().sum()
        return faults

    def patterns(self) -> list[Pattern]:
        """Make each test of a pattern in the cards that the log allows."""
        return [
            *self._repeats.judge(self.rounds),
            *judge_clumps(self.ledger.pairs),
            *self.bets.judge(),
            *self._faces.judge(),
        ]

    def _find_shuffles(self, rounds: Rounds) -> np.ndarray:
        """Mark each round that starts a shoe."""
        shuffled = np.r_[rounds.shoe[0] != self._last_shoe, np.diff(rounds.shoe.codes) != 0]
        self._last_shoe = rounds.shoe[-1]
        return shuffled

    def _price_choices(
        self, rounds: Rounds, replayed: Replayed, steps: np.ndarray, lengths: np.ndarray
    ) -> None:
        round_of = np.arange(len(lengths)).repeat(lengths)  # [step]
        sights = replayed.draws.map(lambda dealer: dealer.sight).array()
        chosen = replayed.is_sure[round_of]
        chosen[lengths.cumsum() - lengths] = False  # The first card comes from no state.
        round_of = round_of[chosen]
        bets = rounds.bet.array()[round_of]
        self.mistakes.add(sights[round_of], steps["state"][chosen], steps["action"][chosen], bets)

    def _score_cards(
        self,
        rounds: Rounds,
        plays: Coded[Play],
        steps: np.ndarray,
        lengths: np.ndarray,
        shuffled: np.ndarray,
    ) -> dict[int, Fault]:
        """Add each card to the ledger, and return the faults of rows with a rank too many."""
        shapes = np.empty(len(lengths), ROUND)
        shapes["steps"] = lengths
        shapes["shuffled"] = shuffled
        shapes["heeds_peek"] = np.array([play.heeds_peek for play in plays.values])[plays.codes]
        dealers_hands = list(map(bytes, rounds.dealer.values))
        dealer, dealer_lengths = _join(dealers_hands, rounds.dealer.codes, np.dtype(np.int8))
        shapes["dealer_cards"] = dealer_lengths
        followed = np.empty(len(shapes), FOLLOWED)
        totals = new_totals(len(shapes))
        positions = self.values.positions
        follow_cards(positions, shapes, steps, dealer, self._shoe, self.ledger, followed, totals)
        self.bets.add(np.array(rounds.bet.values), rounds.bet.codes, totals)
        self._repeats.add(followed, rounds.line)
        ranks = followed["overdealt"]
        return {at: self._too_many(ranks[at]) for at in np.flatnonzero(ranks != NO_CARD).tolist()}

    def _too_many(self, rank: int) -> Fault:
        return dealt_too_often(f"rank {RANK_NAMES[rank]}", self.rules.counts[rank])


def _steps(plays: Coded[Play]) -> tuple[np.ndarray, np.ndarray]:
    return _join([play.steps for play in plays.values], plays.codes, STEP)


def _join(parts: list[bytes], codes: np.ndarray, item: np.dtype) -> tuple[np.ndarray, np.ndarray]:
    """Lay the items of each round's part end to end, and count how many each round has."""
    items = np.frombuffer(b"".join(map(parts.__getitem__, codes.tolist())), item)
    return items, np.fromiter(map(len, parts), int)[codes] // item.itemsize
