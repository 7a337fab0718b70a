"""One pass over a log: its faults, its cards, its mistakes and its money, in flat memory."""

import numpy as np

from ...tables.auditing.log import Rounds
from ...tables.auditing.record_batches import Coded
from ...tables.game.cards import RANK_NAMES
from ...tables.game.rules import Rules
from .bets import Bets, new_totals
from .cards import FOLLOWED, ROUND, follow_cards, new_ledger
from .clumps import judge_clumps
from .faces import Faces
from .fairness import Pattern
from .findings import Finding
from .payouts import Paying
from .player import NO_CARD, STEP, Breach, Fault, Play
from .repeats import Repeats
from .replay import Referee, Replayed
from .shoe import new_shoe
from .values import Mistakes, values_of

Faults = list[tuple[int, Fault]]  # Each with the place of its round in a batch, in that order


class Tally:
    def __init__(self, rules: Rules, paying: Paying) -> None:
        self.rules, self.paying, self.values = rules, paying, values_of(rules)
        self.rounds, self.bet, self.net = 0, 0.0, 0.0
        self.inferred = self.unpriced = 0  # Rounds with no actions; and with more than one reading
        self.findings: dict[Breach, Finding] = {}
        self.ledger, self.mistakes, self.bets = new_ledger(), Mistakes(self.values), Bets()
        self._referee, self._shoe = Referee(rules, self.values.game, paying), new_shoe(rules)
        self._faces, self._repeats = Faces(rules), Repeats()
        self._last_shoe: object = None

    def add(self, rounds: Rounds) -> Faults:
        replayed, shuffled = self._referee.replay(rounds), self._shuffled(rounds)
        steps, lengths = _steps(replayed.plays)
        self._price(rounds, replayed, steps, lengths)
        if replayed.foreseen is not replayed.plays:
            steps, lengths = _steps(replayed.foreseen)
        overdealt = self._follow(rounds, replayed.foreseen, steps, lengths, shuffled)
        overdealt = self._faces.add(rounds, shuffled) | overdealt
        faults = sorted([*replayed.faults.items(), *overdealt.items()], key=lambda item: item[0])
        for place, fault in faults:
            if fault.kind not in self.findings:
                self.findings[fault.kind] = Finding(rounds, place, fault)
            self.findings[fault.kind].add(rounds, place)
        self.rounds += len(rounds.line)
        self.inferred += rounds.actions.map(lambda actions: actions is None).array().sum()
        self.unpriced += np.count_nonzero(~replayed.is_sure)
        self.bet += rounds.bet.array().sum()
        self.net += rounds.net.array().sum()
        return faults

    def patterns(self) -> list[Pattern]:
        """Those tests that the log allows."""
        return [
            *self._repeats.judge(self.rounds),
            *judge_clumps(self.ledger.pairs),
            *self.bets.judge(),
            *self._faces.judge(),
        ]

    def _shuffled(self, rounds: Rounds) -> np.ndarray:
        """[round]: whether it starts a shoe."""
        shuffled = np.r_[rounds.shoe[0] != self._last_shoe, np.diff(rounds.shoe.codes) != 0]
        self._last_shoe = rounds.shoe[-1]
        return shuffled

    def _price(
        self, rounds: Rounds, replayed: Replayed, steps: np.ndarray, lengths: np.ndarray
    ) -> None:
        """Weigh each choice."""
        round_of = np.arange(len(lengths)).repeat(lengths)  # [step]
        sights = replayed.draws.map(lambda dealer: dealer.sight).array()
        chosen = replayed.is_sure[round_of]
        chosen[lengths.cumsum() - lengths] = False  # The first card comes from no state.
        round_of = round_of[chosen]
        states, actions = steps["state"][chosen], steps["action"][chosen]
        self.mistakes.add(sights[round_of], states, actions, rounds.bet.array()[round_of])

    def _follow(
        self,
        rounds: Rounds,
        plays: Coded[Play],
        steps: np.ndarray,
        lengths: np.ndarray,
        shuffled: np.ndarray,
    ) -> dict[int, Fault]:
        """Weigh each card. Returns the rounds that have a rank too many."""
        shapes = np.empty(len(lengths), ROUND)
        shapes["steps"], shapes["shuffled"] = lengths, shuffled
        shapes["heeds_peek"] = np.array([play.heeds_peek for play in plays.values])[plays.codes]
        dealer, shapes["dealer_cards"] = _joined(
            list(map(bytes, rounds.dealer.values)), rounds.dealer.codes, np.dtype(np.int8)
        )
        followed, totals = np.empty(len(shapes), FOLLOWED), new_totals(len(shapes))
        positions = self.values.positions
        follow_cards(positions, shapes, steps, dealer, self._shoe, self.ledger, followed, totals)
        self.bets.add(np.array(rounds.bet.values), rounds.bet.codes, totals)
        self._repeats.add(followed, rounds.line)
        ranks = followed["overdealt"]
        return {at: self._too_many(ranks[at]) for at in np.flatnonzero(ranks != NO_CARD).tolist()}

    def _too_many(self, rank: int) -> Fault:
        held = f"the shoe holds {self.rules.counts[rank]} of rank {RANK_NAMES[rank]}"
        return Fault(Breach.OVERDEALT, f"{held}, and all had been dealt since the shuffle")


def _steps(plays: Coded[Play]) -> tuple[np.ndarray, np.ndarray]:
    return _joined([play.steps for play in plays.values], plays.codes, STEP)


def _joined(parts: list[bytes], codes: np.ndarray, item: np.dtype) -> tuple[np.ndarray, np.ndarray]:
    """The items of each round's part, end to end, and how many each round has."""
    items = np.frombuffer(b"".join(map(parts.__getitem__, codes.tolist())), item)
    return items, np.fromiter(map(len, parts), int)[codes] // item.itemsize
