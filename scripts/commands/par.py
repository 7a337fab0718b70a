"""`bjlab par`."""

from __future__ import annotations

from typing import Annotated, Any

from cyclopts import Parameter

from ...solver.side_bets.par_sheet import ROUNDS, par_sheet
from ...solver.strategy import BASIC
from ...tables import Rules, rules_of
from ...tables.lazy import xr
from ...tables.side_bets.bet import SideBet, paying
from ...tables.side_bets.kinds import PAR
from ...tables.side_bets.named import checked_bet
from ...tables.side_bets.par_sheet import contents_of, side_tables
from .. import outputs
from ..checks import exit_code
from ..options import (
    LONG_RUN,
    NO_RULES,
    Count,
    Json,
    LongRunOptions,
    Outputs,
    RuleOptions,
    StrategyName,
)
from ..sheet_options import AS_FOUND, SheetOptions
from ..terminal.results import print_result, records_as
from .side import parse_pays

_RETURNS = {"strategy": "play_name", "ev": "play_ev"}
_RETURNS |= {name: name for name in ("total_bet", "insurance_gain")}
_EFFECTS = {"rule": "changed_rule", "alone": "effect_alone", "in_turn": "effect_in_turn"}
_VARIANTS = {"game": "variant", "ev": "variant_ev"}
_TESTS = {"figure": "tested"} | {name: f"test_{name}" for name in ("expected", "found", "allowed")}


def command(
    *,
    side: Annotated[tuple[str, ...], Parameter(metavar="NAME", show_default=False)] = (),
    strategy: StrategyName = BASIC,
    rounds: Count = ROUNDS,
    output: Outputs = (),
    json: Json = False,
    reading: SheetOptions = AS_FOUND,
    game: RuleOptions = NO_RULES,
    run: LongRunOptions = LONG_RUN,
) -> int:
    """Write a game's par sheet, and exit with 1 if its check through whole shoes fails.

    Args:
        side: A side bet, with any other pays as in perfect-pairs=30,10,5. May be repeated.
        rounds: How many to check with, and how many trials to give the rounds that split.
        output: .pdf, .xlsx, .md or .nc. May be repeated.
    """
    rules, bets = game.resolve(strategy), list(map(_bet, side))
    outputs.prepare(PAR.name, output, inputs=[strategy])
    with run.working("Dealing") as how:
        par = par_sheet(rules, reading.apply(strategy), side_bets=bets, rounds=rounds, **how)
    with outputs.writing(par, output):
        if json:
            print_result(par, strategy=strategy, **_fields(par))
        else:
            contents_of(par).show()
    return exit_code(par)


def _bet(typed: str) -> SideBet:
    name, has_pays, pays = typed.partition("=")
    return paying(checked_bet(name), parse_pays(pays) if has_pays else None)


def _fields(par: xr.Dataset) -> dict[str, Any]:
    payoffs, outcomes = [f"{payoff:g}" for payoff in par.payoff.values], par.outcome.values
    own, default = rules_of(par).to_dict(), Rules().to_dict()
    dealer = zip([*par.upcard.values, "all"], [*par.dealer.values, par.dealer_overall], strict=True)
    return {
        "house_edge": -par.ev,
        "insured_ev": par.ev + par.insurance_gain[0],
        "payoffs": dict(zip(payoffs, par.payoff_share.values, strict=True)),
        "payoffs_stderr": dict(zip(payoffs, par.payoff_stderr.values, strict=True)),
        "hit_frequency_stderr": par.result_stderr.sel(result="win"),
        "returns": [
            row | {"rtp": 1 + row["ev"], "rtp_of_total": 1 + row["ev"] / row["total_bet"]}
            for row in records_as(par, _RETURNS)
        ],
        "effects": [
            row | {"value": own[row["rule"]], "instead_of": default[row["rule"]]}
            for row in records_as(par, _EFFECTS)
        ],
        "variants": records_as(par, _VARIANTS) if "variant" in par else [],
        "dealer": {seen: dict(zip(outcomes, row, strict=True)) for seen, row in dealer},
        "side_bets": [table.fields() for table in side_tables(par)],
        "tests": records_as(par, _TESTS),
    }
