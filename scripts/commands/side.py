"""`bjlab side`."""

from __future__ import annotations

from typing import Annotated, Any

from cyclopts import Parameter

from ...solver.side_bets.exact import wager_of
from ...tables import InputError, Rules
from ...tables.errors import note_unused
from ...tables.game.fields import DECLARED
from ...tables.side_bets.bet import DEALERS_HAND, SideBet
from ...tables.side_bets.kinds import SIDE, SIDE_COUNT
from ...tables.side_bets.named import NAMED_BETS, checked_bet
from .. import outputs
from ..options import (
    LOCAL_RUN,
    NO_RULES,
    Count,
    Json,
    Number,
    Outputs,
    RuleOptions,
    RunOptions,
    parse_number,
)
from ..terminal.screen import columns, print_json, show
from ..terminal.side import result_fields, show_par_table, show_result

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
        output: .csv or .nc, and with --count .png, .svg or .pdf. May be repeated.
    """
    rules = game.resolve()
    work: dict[str, Any] = {"rounds": rounds, "tags": tags, "penetration": penetration}
    needs_more = count or output or any(v is not None for v in (*work.values(), run.seed, run.jobs))
    if name is None:
        if needs_more or pays is not None or without is not None:
            raise InputError("name a bet, as in `bjlab side 21+3`: `bjlab side` alone lists them")
        note_unused("no bet is named", the_game=rules != Rules())
        _list_bets(rules, json=json)
        return 0
    bet, odds = checked_bet(name), None if pays is None else parse_pays(pays)
    _note_idle_rules(bet, game)
    if not needs_more:  # The par table alone waits for neither xarray nor a kernel.
        table = wager_of(bet, rules, odds, without).table
        print_json(rules, **table.fields()) if json else show_par_table(rules, table)
        return 0
    from ...solver import side_odds
    from ..checks import FAILED

    outputs.prepare(SIDE_COUNT if count else SIDE, output)
    with run.working("Counting" if count else "Dealing") as how:
        result = side_odds(bet, rules, pays=odds, without=without, count=count, **work, **how)
    with outputs.writing(result, output):
        print_json(rules, **result_fields(result)) if json else show_result(result)
    return 0 if result.get("passed", True) else FAILED


_COUNTING_COST = 40  # About, of a round that is counted, in rounds that are dealt


def parse_pays(typed: str) -> list[float]:
    pays = []
    for word in typed.replace(",", " ").split():
        win, is_ratio, stake = word.partition(":")
        if (staked := parse_number(stake) if is_ratio else 1) <= 0:
            raise InputError(f"{word!r} is no pay: give odds such as 25, 2.5 or 5:2")
        pays.append(parse_number(win) / staked)
    return pays


def _note_idle_rules(bet: SideBet, game: RuleOptions) -> None:
    """Single options only: --rules names a whole table, of which the bet takes what it needs."""
    used = {"decks", "shoe", "spanish_deck"} | ({"soft17"} if DEALERS_HAND in bet.sees else set())
    given = {name: getattr(game, name) is not None for name in DECLARED if name not in used}
    note_unused(f"{bet.name} is settled by the cards that it sees", **given)


def _list_bets(rules: Rules, *, json: bool) -> None:
    bets = NAMED_BETS.values()
    if json:
        listed = [{"bet": bet.name, "sees": bet.sees, "pays": bet.pays} for bet in bets]
        return print_json(rules, bets=listed)
    rows = ((bet.name, bet.sees, ",".join(f"{pay:g}" for pay in bet.pays.values())) for bet in bets)
    return show(
        columns(["Bet", "Sees", "Pays, to 1"], rows, left=3),
        "",
        "`bjlab side NAME` names a bet's outcomes, and gives their odds.",
    )
