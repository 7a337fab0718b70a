"""A side bet in one shoe, and its exact par table."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ...tables import InputError, Rules
from ...tables.game.rules import is_infinite
from ...tables.lazy import xr
from ...tables.results.schema import Kind
from ...tables.side_bets.bet import LOSES, Pays, SideBet, terms_in_words, with_pays
from ...tables.side_bets.deals import (
    Deals,
    Without,
    card_names,
    cards_taken_out,
    deals_of,
    shoe_without,
)
from ...tables.side_bets.kinds import SIDE
from ...tables.side_bets.named import checked_bet
from ...tables.side_bets.reports import ParTable


class Wager(NamedTuple):
    """A side bet in one shoe."""

    rules: Rules
    shoe: np.ndarray  # [real card]
    deals: Deals
    chances: np.ndarray  # [deal]
    table: ParTable

    def dataset(
        self,
        kind: Kind = SIDE,
        figures: Mapping[str, Any] | None = None,
        coords: Mapping[str, Any] | None = None,
        **settings: Any,
    ) -> xr.Dataset:
        """Label the par table as a dataset, with any further `figures`."""
        table = self.table
        rows = {"pays": table.pays, "chance": table.chances, "contribution": table.contributions}
        return kind.build(
            self.rules,
            {**rows, **table.figures(), **(figures or {})},
            coords={"outcome": list(table.outcomes), **(coords or {})},
            bet=table.bet,
            without=table.without or None,
            terms=table.terms or None,
            **settings,
        )


def wager_of(
    bet: SideBet | str, rules: Rules, pays: Pays | None = None, without: Without = None
) -> Wager:
    """Work out a bet's exact par table in this game's shoe."""
    bet = with_pays(checked_bet(bet), pays)
    taken_out = cards_taken_out(rules, without)
    shoe = shoe_without(rules, taken_out)
    deals = deals_of(bet, rules)
    chances = deals.chances(shoe, replaced=is_infinite(rules))
    if chances.sum() < 1 - 1e-12:  # Short of 1 by more than rounding
        raise InputError(f"the cards left may run out before {bet.name} is settled: take fewer out")
    outcomes = (*bet.pays, LOSES)
    names = card_names(rules, in_letters=True)
    table = ParTable(
        rules,
        bet=bet.name,
        outcomes=outcomes,
        pays=np.array([*bet.pays.values(), -1]),
        chances=np.array([chances[deals.outcomes == n].sum() for n in range(len(outcomes))]),
        terms=terms_in_words(bet),
        without=" ".join(names[card] for card in taken_out),
    )
    return Wager(rules, shoe, deals, chances, table)
