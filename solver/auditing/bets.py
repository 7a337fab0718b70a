"""Do the cards turn against the player who bets more?

A bet is placed before its round's cards. So a round's surprises stay a martingale if they are
weighted by the bet, or kept only when it is large. What counts as large, and the unit of the
weights, are chosen afterwards from fixed scales, and each test pays for every choice that it had.

Only a tilt against the player fails. A counter who sees cards that the log leaves out, such as
other seats', has honest luck on big bets.
"""

from collections.abc import Iterator

import numpy as np

from ...tables.auditing.kinds import BIG_BETS
from .fairness import BUST_SHARES, SUMS, Pattern, figures, furthest, pattern

_OCTAVES = 64  # Bets are told apart from 2⁻³² to 2³²,
_SIZES = 8 * _OCTAVES  # in steps of 9%.
_MEASURES = {"luck": "the cards' luck was {} bets", "dealer's busts": "the dealer bust {} times"}
_WEIGHTED = {
    "luck": "weighted by the bets, the cards' luck was {}",
    "dealer's busts": "weighted by the bets, the dealer's busts came to {}",
}
_SHARES = {"luck": 1, "dealer's busts": BUST_SHARES}
_POWERS = np.array([0, 1, 1, 2])  # Of the bet, by which each field of SUMS is weighted


def new_totals(rounds: int) -> np.ndarray:
    """[round, measure], for `follow_cards` to fill."""
    return np.zeros((rounds, len(_MEASURES)), SUMS)


class Bets:
    """The sums of each measure by the size of the bet, and weighted by it."""

    def __init__(self) -> None:
        self._so_far = figures(new_totals(1))
        self._by_size = figures(new_totals(_SIZES))
        self._weighted = figures(new_totals(1))[0]
        self._least = np.full(_SIZES, np.inf)  # [size]: the least bet of it that was made
        self._rounds, self._squares = 0, 0.0

    def add(self, bets: np.ndarray, codes: np.ndarray, totals: np.ndarray) -> None:
        """A round bet `bets[codes[round]]`, and `totals[round]` are the log's sums at its end."""
        by_round = np.diff(figures(totals), axis=0, prepend=self._so_far)
        self._so_far = figures(totals)[-1:]
        sums = [np.bincount(codes, field) for field in by_round.reshape(len(codes), -1).T]
        by_bet = np.transpose(sums).reshape(len(bets), len(_MEASURES), -1)
        sizes = _place_on_scale(bets, _SIZES)
        np.add.at(self._by_size, sizes, by_bet)
        np.minimum.at(self._least, sizes, bets)
        self._weighted += (by_bet * bets[:, None, None] ** _POWERS).sum(axis=0)
        self._rounds += len(codes)
        self._squares += float(np.bincount(codes) @ bets**2)

    @property
    def vary(self) -> bool:
        return np.isfinite(self._least).sum() > 1

    def judge(self) -> Iterator[Pattern]:
        """Nothing, if the bets are all of one size."""
        if not self.vary:
            return
        large = np.flatnonzero(np.isfinite(self._least))[1:]
        at_least = self._by_size[::-1].cumsum(axis=0)[::-1][large]
        for measure, (name, words) in enumerate(_MEASURES.items()):
            choices = _SIZES / _SHARES[name]
            worst = furthest(at_least[:, measure], choices, only_below=True)
            said = f"on bets of {self._least[large[worst]]:,.10g} or more, {words}"
            sums = at_least[worst, measure]
            yield pattern(BIG_BETS, f"{name} by size", said, sums, choices=choices, only_below=True)
        usual = np.sqrt(self._squares / self._rounds)
        unit = 2.0 ** (_place_on_scale(usual, _OCTAVES).item() - _OCTAVES // 2)
        for (name, words), sums in zip(_WEIGHTED.items(), self._weighted, strict=True):
            yield pattern(
                BIG_BETS,
                f"{name} weighted",
                words,
                sums,
                choices=_OCTAVES,
                unit=unit,
                only_below=True,
            )


def _place_on_scale(bets: np.ndarray, steps: int) -> np.ndarray:
    octaves = np.log2(np.maximum(bets, 2.0 ** -(_OCTAVES // 2))) + _OCTAVES // 2
    return np.minimum(octaves * steps / _OCTAVES, steps - 1).astype(int)
