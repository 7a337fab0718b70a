"""Par tables against the reference figures, and against dealing out small shoes in every order."""

import math
import shlex
from collections import Counter
from fractions import Fraction
from itertools import groupby

import pytest

from bjlab.solver import side_odds
from bjlab.tables import AssumptionWarning, InputError, Rules
from bjlab.tables.game.cards import total_of
from bjlab.tables.game.dealer import dealer_hits
from bjlab.tables.game.real_cards import PACK
from bjlab.tables.side_bets.bet import Hand
from support import reference
from support.side_bets import OWN_BETS, SMALL_SHOE, all_but
from support.slow import slow_but

TABLES = {
    f"{bet} {options}": list(rows)
    for (bet, options), rows in groupby(
        reference.rows("side-bets"), lambda row: (row["bet"], row["options"])
    )
}


def odds_for(line):
    bet, *words = shlex.split(line.replace("--spanish-deck", "--spanish-deck yes"))
    given = dict(zip(words[::2], words[1::2], strict=True))
    rules = Rules(
        decks=int(given["--decks"]),
        soft17=given.get("--soft17", "stand"),
        spanish_deck="--spanish-deck" in given,
    )
    pays = [int(pay) for pay in given["--pays"].split(",")] if "--pays" in given else None
    return side_odds(bet, rules, pays=pays, without=given.get("--without"))


@pytest.mark.parametrize(
    "line", slow_but(TABLES, *(line for line in TABLES if "decks 8" not in line))
)
def test_every_row_of_the_reference(line):
    odds, rows = odds_for(line), TABLES[line]
    assert odds.outcome.values.tolist() == [row["outcome"] for row in rows]
    assert odds.pays.values.tolist() == [float(row["pays"]) for row in rows]
    chances = [float(row["chance"]) for row in rows]
    assert odds.chance.values == pytest.approx(chances, rel=1e-13, abs=0)
    assert odds.ev.item() == pytest.approx(float(rows[0]["ev"]), abs=1e-12)
    assert odds.sd.item() == pytest.approx(float(rows[0]["sd"]), abs=1e-10)  # All its digits


def test_a_push_is_no_hit():
    odds = side_odds("bust-it", "6D")
    chances = {row["outcome"]: float(row["chance"]) for row in TABLES["bust-it --decks 6"]}
    assert odds.hit_frequency.item() == pytest.approx(
        1 - chances["loses"] - chances["player-natural"]
    )
    assert odds.contribution.sum().item() == pytest.approx(-odds.house_edge.item())


def in_every_order(bet, cards, rules):
    """Each outcome's chance, by dealing real cards one at a time."""
    seen, found = bet.sees.split(", "), Counter()
    own = 2 * bet.sees.startswith("player")
    dealers = 2 if "dealer-two" in seen else int("upcard" in bet.sees)

    def deal(dealt, left, chance):
        player, dealer = dealt[:own], dealt[own:]
        draws = "dealer-hand" in seen and dealer_hits(
            rules, total_of(tuple(c.rank for c in dealer))
        )
        if draws or len(dealt) < own + dealers:
            for card, copies in left.items():
                deal(
                    [*dealt, card], left - Counter([card]), chance * Fraction(copies, left.total())
                )
            return
        hands = {
            "player": player,
            "player+upcard": dealt,
            "dealer-two": dealer,
            "dealer-hand": dealer,
        }
        shown = (
            dealer[0] if s == "upcard" else Hand(sorted(hands[s], key=PACK.index)) for s in seen
        )
        found[bet.outcome(*shown) or "loses"] += chance

    deal([], Counter(cards), Fraction(1))
    return [float(found[name]) for name in (*bet.pays, "loses")]


@pytest.mark.parametrize("sees", slow_but(OWN_BETS, *OWN_BETS.keys() - {"player+upcard"}))
def test_a_bet_that_sees_any_cards_agrees_with_dealing_them_in_every_order(sees):
    bet, rules = OWN_BETS[sees], Rules(decks=2, soft17="hit")
    odds = side_odds(bet, rules, without=all_but(SMALL_SHOE, rules))
    assert odds.chance.values == pytest.approx(in_every_order(bet, SMALL_SHOE, rules), abs=1e-15)
    assert (odds.chance > 0).all()


def test_an_infinite_shoe_draws_with_replacement():
    with pytest.warns(AssumptionWarning, match="without has no effect"):
        odds = side_odds("perfect-pairs", Rules(decks=math.inf), without="Qh Qh")
    assert odds.chance.values == pytest.approx([1 / 52, 1 / 52, 2 / 52, 48 / 52])


def test_a_shoe_of_ranks_serves_a_bet_that_needs_no_suits():
    ranks = side_odds("over-13", Rules(shoe=(4,) * 9 + (16,)), without="K K 5s")
    real = side_odds("over-13", "1D", without=["Qh", "10c", "5d"])
    assert ranks.chance.values == pytest.approx(real.chance.values)


@pytest.mark.parametrize(
    ("bet", "rules", "without", "cause"),
    [
        ("royal-match", Rules(shoe=(4,) * 9 + (16,)), None, "needs faces or suits"),
        ("over-13", Rules(shoe=(0, *(4,) * 8, 16)), "A", "1 of A out .* none"),
        ("over-13", "1D", "Qh Qh", "2 of Q♥ out .* 1"),
        ("over-13", "spanish-21", "10s", "none"),
        ("over-13", "1D", "Q", "with its suit"),
        ("buster", "1D", PACK[6:], "may run out"),
        ("over-13", "1D", PACK, "may run out"),
    ],
)
def test_a_shoe_that_cannot_serve_is_refused(bet, rules, without, cause):
    with pytest.raises(InputError, match=cause):
        side_odds(bet, rules, without=without)
