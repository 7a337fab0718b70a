"""`bjlab edge`."""

from dataclasses import asdict

from ...solver import composition_exceptions, exact_ev
from ...solver.strategy import BASIC, COMPOSITION
from ...solver.valuing.edge import CompositionException, Returns, returns_of
from ...tables import Rules
from ...tables.errors import note_unused, whole_number
from ...tables.strategy.insurance import when_to_insure
from ...tables.write.labels import percent
from ..options import NO_RULES, Count, Json, RuleOptions, StrategyName
from ..sheet_options import AS_FOUND, SheetOptions
from ..terminal.screen import columns, facts, print_json, show

_TOP = 20


def command(
    *,
    strategy: StrategyName = BASIC,
    exceptions: bool = False,
    top: Count = _TOP,
    json: Json = False,
    reading: SheetOptions = AS_FOUND,
    game: RuleOptions = NO_RULES,
) -> None:
    """Give the exact EV, house edge and return to player of a strategy, off the top of the shoe.

    Args:
        exceptions: List the hands where composition play beats the strategy, by what each is worth.
        top: How many exceptions to print. JSON has them all.
    """
    rules, top = game.resolve(strategy), whole_number("top", top, 1, 10**6)
    note_unused(
        "it only shortens the printed exceptions", top=top != _TOP and (json or not exceptions)
    )
    source = reading.apply(strategy)
    returns = returns_of(rules, source)
    ev = returns.ev
    found = composition_exceptions(rules, source) if exceptions else []
    if json:
        listed = {"exceptions": list(map(asdict, found))} if exceptions else {}
        names = "rtp", "total_bet", "rtp_of_total", "insurance_gain"
        figures = {name: getattr(returns, name) for name in names}
        figures["insured_ev"] = returns.with_insurance.ev
        return print_json(rules, strategy=strategy, ev=ev, house_edge=-ev, **figures, **listed)
    show(facts(_summary(rules, strategy, returns)))
    if exceptions:
        _show_exceptions(found, top, exact_ev(rules, COMPOSITION) - ev)
    return None


def _summary(rules: Rules, strategy: str, returns: Returns) -> dict[str, str]:
    """Its figures have the insurance that it advises."""
    whole = returns.with_insurance
    extra_bets = "paid doubles and splits" if rules.free_bets else "doubles and splits"
    if returns.insurance_gain:
        extra_bets = f"insurance, {extra_bets}"
    summary = {
        "Rules": str(rules),
        "Strategy": strategy,
        "EV per round": f"{whole.ev:+z.12f} (exact), off the top of the shoe",
        "House edge": f"{-whole.ev:z.4%}",
        "Total bet": f"{whole.total_bet:.6f} initial bets, with {extra_bets}",
        "RTP": f"{whole.rtp:.4%} of the initial bet, {whole.rtp_of_total:.4%} of the total",
    }
    if returns.insurance_gain:
        included = f"These figures include it. Without it, the EV is {percent(returns.ev, 4)}."
        summary["Insurance"] = " ".join([*when_to_insure(rules), included])
    return summary


def _show_exceptions(found: list[CompositionException], top: int, whole_gain: float) -> None:
    if not found:
        return show("", "Composition play beats this strategy on no hand.")
    rows = map(_row, found[:top])
    return show(
        "",
        columns(["Hand", "Play", "Instead of", "Gain per round"], rows, left=3),
        "",
        f"The best {len(found[:top]):,} of {len(found):,}, each valued alone and on unsplit hands.",
        f"Composition play as a whole gains {percent(whole_gain, 6)} a round.",
    )


def _row(exception: CompositionException) -> list[str]:
    hand, plays = f"{exception.cards} v {exception.upcard}", [exception.best, exception.instead_of]
    if exception.hole:
        hand += f" with {exception.hole}"
    if exception.doubled:
        hand, plays = f"doubled {hand}", [play.replace("surrender", "rescue") for play in plays]
    return [hand, *plays, percent(exception.gain, 6)]
