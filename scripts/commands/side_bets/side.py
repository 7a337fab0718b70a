"""`bjlab side`. It is not derived, so that a par table alone waits for no xarray or kernel."""

from __future__ import annotations

from typing import Annotated

from cyclopts import Parameter

from ....solver.side_bets.exact import wager_of
from ....tables import InputError, Rules
from ....tables.errors import note_unused
from ....tables.game.fields import DECLARED
from ....tables.side_bets.bet import DEALERS_HAND, SideBet
from ....tables.side_bets.named import checked_bet
from ....tables.side_bets.reports import BetList
from ... import outputs
from ...options import LOCAL_RUN, NO_RULES, Count, Json, Number, Outputs, RuleOptions, RunOptions
from ...presenting import present

_Text = Parameter(allow_leading_hyphen=True)


def command(
    name: str | None = None,
    /,
    *,
    pays: Annotated[str | None, _Text, Parameter(metavar="ODDS")] = None,
    without: Annotated[str | None, Parameter(metavar="CARDS")] = None,
    rounds: Count | None = None,
    count: Annotated[bool, Parameter(show_default=False)] = False,
    tags: Annotated[str | None, _Text, Parameter(metavar="TAGS")] = None,
    penetration: Number | None = None,
    output: Outputs = (),
    json: Json = False,
    game: RuleOptions = NO_RULES,
    run: RunOptions = LOCAL_RUN,
) -> int:
    """Give a side bet's exact odds, and what counting it wins: bjlab side 21+3 --decks 6

    Args:
        name: The bet. With none, all are listed.
        pays: Odds to 1 for each outcome, in the table's order, as in 25,12,6 or 25,5:2.
        without: Cards to take out of the shoe, as in "Qh 5s".
        rounds: Deal so many as a check, and exit with 1 if it fails. With --count, sample so many.
        count: Give the effects of removal, and what a perfect counter and one with tags win.
        tags: 10 (ace first), 13, 4 by suit, a system, or as in 10=-2,Qh=-6. [default: suggested]
        penetration: For --count, the share of the shoe that is dealt. [default: 0.75]
        output: .md .pdf .xlsx for the report; .csv .nc for the figures. With --count, .png .svg
            .pdf for a picture. May be repeated.
    """
    rules = game.resolve()
    run_options = rounds, tags, penetration, run.seed, run.jobs
    needs_dataset = count or output or any(option is not None for option in run_options)
    if name is None:
        if needs_dataset or pays is not None or without is not None:
            raise InputError("name a bet, as in `bjlab side 21+3`: `bjlab side` alone lists them")
        note_unused("no bet is named", the_game=rules != Rules())
        return present(BetList(rules), as_json=json)
    bet = checked_bet(name)
    _note_idle_rules(bet, game)
    if not needs_dataset:
        return present(wager_of(bet, rules, pays, without).table, as_json=json)

    from ....solver.side_bets.odds import side_odds

    outputs.prepare("side-count" if count else "side", output)
    with run.working("Counting" if count else "Dealing") as run_arguments:
        result = side_odds(
            bet,
            rules,
            pays=pays,
            without=without,
            rounds=rounds,
            count=count,
            tags=tags,
            penetration=penetration,
            **run_arguments,
        )
    return present(result, output, as_json=json)


def _note_idle_rules(bet: SideBet, game: RuleOptions) -> None:
    """Note each rule's option that the bet ignores. `--rules` may name a whole game, unremarked."""
    used = {"decks", "shoe", "spanish_deck"} | ({"soft17"} if DEALERS_HAND in bet.sees else set())
    is_typed = {name: getattr(game, name) is not None for name in DECLARED if name not in used}
    note_unused(f"{bet.name} is settled by the cards that it sees", **is_typed)
