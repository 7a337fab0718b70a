"""A game's par sheet: its report, section by section, and its JSON."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from ..game.cards import parse_cards
from ..game.definition import INSURANCE_ODDS, SUITED_BONUSES, chance_of_spades
from ..game.fields import DECLARED
from ..game.hole_groups import SHOWN
from ..game.rules import Rules, is_infinite, rules_in_words
from ..lazy import xr
from ..registry import Views
from ..reports.bust import dealers_peek
from ..results.rows import fields_of, records, records_as, signed
from ..results.schema import rules_of
from ..strategy.cells import UPCARDS
from ..strategy.insurance import when_to_insure
from ..write.charts.captions import title_of
from ..write.labels import short_percent
from ..write.report.document import Report
from ..write.report.parts import (
    Block,
    Bullets,
    CommandLine,
    Entry,
    Grid,
    Heading,
    Number,
    Outcome,
    number,
)
from .kinds import PAR
from .reports import ParTable

_EXACT = "exact"
_LEAST_CHANCE = 1e-9  # The smallest that is printed
_STRATEGIES = {"basic": "basic strategy", "composition": "composition play"}


def _report(par: xr.Dataset) -> Report:
    rules = rules_of(par)
    blocks = [
        _answer(par),
        _verdict(par),
        *_summary(par),
        *_rules(par),
        *_returns(par),
        *_distribution(par),
        *_bonuses(rules),
        Heading("What each rule is worth"),
        *(_variants(par) if "variant" in par else _effects(par)),
        *_dealer(par),
        *_side_bets(par),
        *_check(par),
        *_method(par),
    ]
    title = f"{title_of(rules).removesuffix(' strategy')} par sheet"
    return Report(title, blocks, footer=f"{_version(par)}, seed {par.seed}", tab="Par sheet")


def _answer(par: xr.Dataset) -> str:
    gain = _insurance_gain(par)
    ev = par.ev.item() + gain
    play = _strategy(par) + (", insuring when it pays" if gain else "")
    return (
        f"The house edge is {-ev:z.4%} under {play}. On average a player gets back "
        f"${100 * (1 + ev):.2f} for each $100 of initial bets."
    )


def _verdict(par: xr.Dataset) -> Outcome:
    rounds = "Rounds dealt from shuffled shoes"
    if par.passed:
        return Outcome(True, "Check passed.", f"{rounds} bear this sheet out.")
    return Outcome(False, "Check FAILED.", f"{rounds} contradict this sheet.")


def _summary(par: xr.Dataset) -> Iterator[Block]:
    gain = _insurance_gain(par)
    variance = par.variance.item()
    variance_stderr = par.variance_stderr.item()
    sd = math.sqrt(variance)
    sd_stderr = variance_stderr / (2 * sd) if sd else 0
    precision = "upper bound" if par.split_chance else _EXACT
    rows: list[tuple[Entry, ...]] = [(name, value, _EXACT) for name, value in _edges(par).items()]
    rows.append(("Variance", number(variance, ".5f"), _error(variance_stderr, ".6f")))
    rows.append(("Standard deviation", number(sd, ".5f"), _error(sd_stderr, ".6f")))
    results = "Hit frequency (a net win)", "Pushes", "Losses"
    for name, row in zip(results, records(par, "result"), strict=True):
        rows.append((name, number(row["result_share"], ".4%"), _error(row["result_stderr"], ".5%")))
    rows.append(("The most that a round can win", number(par.most_won.item(), "zg"), precision))
    rows.append(("The most that a round can lose", number(par.most_lost.item(), "zg"), precision))
    beaten = ["the main game"] if par.ev + gain > 0 else []
    for table in _side_tables(par):
        rows.append((f"RTP of the side bet {table.bet}", number(1 + table.ev, "z.4%"), _EXACT))
        if table.favours_player:
            beaten.append(table.bet)

    yield Heading("Summary")
    unless = " unless they say so" if gain else ""
    yield (
        f"Figures are for the first round from a full shoe, under {_strategy(par)}, without "
        f"insurance{unless}. Amounts are in initial bets."
    )
    yield Grid(("Figure", "Value", "Standard error"), rows)
    if beaten:
        yield f"The player has the edge in {' and in '.join(beaten)}."


def _edges(par: xr.Dataset) -> dict[str, Entry]:
    """Name the RTPs and the house edge. Where insuring pays, a player who does so comes first."""
    ev = par.ev.item()
    figures = {}
    never = ""
    if gain := _insurance_gain(par):
        figures["Return to player (RTP), insuring when it pays"] = number(1 + ev + gain, ".4%")
        figures["House edge, insuring when it pays"] = number(-(ev + gain), "z.4%")
        never = ", never insuring"
    figures[f"Return to player (RTP), on the initial bet{never}"] = number(1 + ev, ".4%")
    figures[f"RTP on the total bet{never}"] = number(1 + ev / par.total_bet[0].item(), ".4%")
    figures[f"House edge{never}"] = number(-ev, "z.4%")
    return figures


def _rules(par: xr.Dataset) -> Iterator[Block]:
    rules = rules_of(par)
    yield Heading("Rules")
    yield Bullets(rules_in_words(rules))
    yield f"In shorthand: {rules}"
    yield "If no rule says otherwise, the dealer draws below 17, a win pays 1:1 and a tie pushes."
    insurance_ev = par.insurance_ev.item()
    if not math.isnan(insurance_ev):
        yield (
            f"Insurance is offered under an ace, and pays {INSURANCE_ODDS} to 1. Taken at every "
            f"offer, its house edge is {-insurance_ev:z.4%} of its own stake (exact)."
        )
        yield from when_to_insure(rules)


def _returns(par: xr.Dataset) -> list[Block]:
    header = ["Strategy", "House edge", "RTP, initial", "Total bet", "RTP, total"]
    rows = [
        [
            _STRATEGIES.get(row["play_name"], "").capitalize() or row["play_name"],
            number(-row["play_ev"], "z.4%"),
            number(1 + row["play_ev"], ".4%"),
            number(row["total_bet"], ".6f"),
            number(1 + row["play_ev"] / row["total_bet"], ".4%"),
        ]
        for row in records(par, "playing")
    ]
    words = (
        "Basic strategy goes by the hand's total, with the best play for each total's two-card "
        "hands. Composition play goes by the very cards of the hand. The total bet is the mean of "
        "the player's own stakes, with doubles and splits. All these are exact."
    )
    if gain := _insurance_gain(par):
        words += f" Insuring whenever the cards seen favour it adds {gain:.4%} to the initial RTP."
    return [Heading("Return to player"), Grid(header, rows), words]


def _distribution(par: xr.Dataset) -> list[Block]:
    header = "Net result", "Chance", "Std. error", "1 in", "Return", "With no split"
    rows = [
        (
            Number(signed(row["payoff"]), row["payoff"]),
            _chance(row["payoff_share"], row["payoff_stderr"]),
            _chance(row["payoff_stderr"]) or _EXACT,
            _one_in(row["payoff_share"], row["payoff_stderr"]),
            number(row["payoff"] * row["payoff_share"], "+z.6%"),
            _chance(row["payoff_unsplit"]),
        )
        for row in reversed(records(par, "payoff"))
    ]
    shares = par.payoff_share.values
    unsplit = par.payoff_unsplit.values
    returned = number(shares @ par.payoff.values, "+z.6%")
    total = "Total", number(shares.sum(), ".7%"), "", "", returned, number(unsplit.sum(), ".7%")
    words = "No round is split, so every chance is exact."
    if split := par.split_chance.item():
        words = (
            f"The last column is exact. The other {split:.4%} of rounds are split. They come from "
            f"{par.attrs['rounds']:,} trials, weighted to their exact mean result. A result too "
            "rare for those trials is not listed, and a chance that they cannot tell from zero is "
            "shown as less than its estimate plus three standard errors. The bounds in the summary "
            "take each split hand at its own extreme, which a small shoe may lack the cards for."
        )
    return [Heading("What a round pays"), Grid(header, [*rows, total], has_total=True), words]


def _bonuses(rules: Rules) -> list[Block]:
    if not rules.bonuses:
        return []
    spades = [float(chance_of_spades(rules, parse_cards(hand))) for hand in ("6,7,8", "7,7,7")]
    shares_by_suits = {
        "Mixed suits": [1 - 4 * chance for chance in spades],
        "All hearts, diamonds or clubs": [3 * chance for chance in spades],
        "All spades": spades,
    }
    rows = [
        (suits, f"{pays.numerator}:{pays.denominator}", *(number(x, ".4%") for x in shares))
        for (suits, shares), pays in zip(shares_by_suits.items(), SUITED_BONUSES, strict=True)
    ]
    return [
        Heading("Suited bonuses"),
        Grid(("Suits", "Pays", "Share of 6,7,8", "Share of 7,7,7"), rows),
        "These are exact, and the results above include them. A doubled hand has no bonus.",
    ]


def _effects(par: xr.Dataset) -> list[Block]:
    """Go from the default game to this one, a rule at a time."""
    rules = rules_of(par)
    edge = -par.default_ev.item()
    rows: list[list[Entry]] = [["The default game", "", "", number(edge, "z.4%")]]
    for row in records(par, "change"):
        edge += row["effect_in_turn"]
        effects = (number(row[name], "+z.4%") for name in ("effect_alone", "effect_in_turn"))
        rows.append([_rule_in_words(rules, row["changed_rule"]), *effects, number(edge, "z.4%")])
    words = (
        f"bjlab's default game is {Rules()}. Alone is what a change adds to that game's house "
        "edge, and In turn is what it adds after the changes above it. They differ where rules "
        "act on each other. All are exact, with each game under its own basic strategy."
    )
    return [Grid(("Change", "Alone", "In turn", "House edge"), rows), words]


def _variants(par: xr.Dataset) -> list[Block]:
    """Set the default game beside common changes to it."""
    usual = rules_in_words(rules_of(par))
    default_ev = par.default_ev.item()
    rows: list[list[Entry]] = [["This game", "", number(-default_ev, "z.4%")]]
    for game, ev in zip(par.variant.values.tolist(), par.variant_ev.values, strict=True):
        change = ". ".join(rule for rule in rules_in_words(Rules.parse(game)) if rule not in usual)
        rows.append([change, number(default_ev - ev, "+z.4%"), number(-ev, "z.4%")])
    words = (
        "This is bjlab's default game. Each row changes one of its rules, and gives what that adds "
        "to the house edge. All are exact, with each game under its own basic strategy."
    )
    return [Grid(("Change", "Adds", "House edge"), rows), words]


def _rule_in_words(rules: Rules, name: str) -> str:
    rule = DECLARED[name]
    value = rules.to_dict()[name]
    if not rule.values:
        return "The game's own shoe" if name == "shoe" else f"{rule.label}: {value}"
    caption = rule.wording_of(value).caption
    return caption if isinstance(caption, str) and len(caption.splitlines()) == 1 else rule.label


def _dealer(par: xr.Dataset) -> list[Block]:
    rules = rules_of(par)
    columns = tuple(par.upcard.values.tolist())
    # A game that shows the hole card has longer labels, and must still fit 80 columns.
    corner, spec = ("Upcard", ".4%") if columns == UPCARDS else ("Dealer", ".2%")
    by_label = zip((*columns, "All"), (*par.dealer.values, par.dealer_overall.values), strict=True)
    rows = [(label, *(number(chance, spec) for chance in chances)) for label, chances in by_label]
    grid = Grid((corner, *map(str.capitalize, par.outcome.values.tolist())), rows, has_total=True)
    peek = dealers_peek(rules, after_peek=False)
    words = f"These are exact, {peek}, for a hand that is always played out."
    if rules.naturals:
        words += " A natural is a blackjack."
    if rules.hole_card == SHOWN:
        words += " It has no row of its own, but is a part of All."
    if "22" in par.outcome:
        words += " A 22 pushes, so Bust is 23 or more."
    return [Heading("How the dealer's hand ends"), grid, words]


def _side_bets(par: xr.Dataset) -> Iterator[Block]:
    for table in _side_tables(par):
        yield Heading(f"Side bet: {table.bet}")
        if table.terms:
            yield table.terms
        yield table.grid()
        yield " ".join(f"{label}: {text}." for label, text in table.summary().items())


def _side_tables(par: xr.Dataset) -> Iterator[ParTable]:
    for place, name in enumerate(par.side_name.values.tolist()):
        rows = par.isel(side_row=par.side_place.values == place)
        yield ParTable(
            rules_of(par),
            bet=name,
            outcomes=tuple(rows.side_outcome.values.tolist()),
            pays=rows.side_pays.values,
            chances=rows.side_chance.values,
            terms=str(par.side_terms.values[place]) if "side_terms" in par else "",
        )


def _check(par: xr.Dataset) -> list[Block]:
    rows = [
        (
            row["tested"],
            *(number(row[f"test_{name}"], "z.6f") for name in ("expected", "found", "allowed")),
            "yes" if abs(row["test_found"] - row["test_expected"]) <= row["test_allowed"] else "NO",
        )
        for row in records(par, "test")
    ]
    is_finite = not is_infinite(rules_of(par))
    per_shoe = f", {par.rounds_per_shoe:,} to a shoe," if is_finite else ""
    blocks: list[Block] = [
        Heading("Check by dealing"),
        f"The check {'passed' if par.passed else 'FAILED'}. It played {par.rounds:,} rounds of the "
        f"main game{per_shoe} from shuffled cards. A true sheet fails it less than once in 1,000.",
        Grid(("Figure", "Sheet", "Dealt", "May differ by", "Agrees"), rows),
        "The EV is a round's mean result. Taking the luck out subtracts from each round a term "
        "whose mean is zero, which leaves a smaller error. The chance of every listed result "
        "was compared, and the row shows the one that agrees least.",
    ]
    if is_finite:
        blocks.append(
            f"With a cut card at {short_percent(par.penetration)} of the shoe, the house "
            f"edge was {-par.cut_card_ev.item():z.4%}, with a standard error of "
            f"{par.cut_card_stderr.item():.4%}. That is no part of the verdict."
        )
    return blocks


def _method(par: xr.Dataset) -> Iterator[Block]:
    yield Heading("Method")
    yield (
        "An exact figure is a sum over every way in which the cards can fall, in double precision. "
        "Any other comes with its standard error."
    )
    if command := par.attrs.get("command"):
        yield f"With {_version(par)}, this command makes the sheet again:"
        yield CommandLine(command)
    else:
        yield (
            f"With {_version(par)}, par_sheet makes the sheet again from the same inputs, "
            f"rounds={par.rounds} and seed={par.seed}."
        )


def _version(par: xr.Dataset) -> str:
    return f"bjlab {par.attrs.get('bjlab_version', '')}"


def _strategy(par: xr.Dataset) -> str:
    """Name the strategy that the sheet is for."""
    name = str(par.play_name[0].item())
    return _STRATEGIES.get(name, name)


def _insurance_gain(par: xr.Dataset) -> float:
    """Return what insuring gains under the sheet's own strategy, which is listed first."""
    return par.insurance_gain[0].item()


def _error(stderr: float, spec: str) -> Entry:
    return number(stderr, spec) if stderr else _EXACT


def _is_known(chance: float, stderr: float) -> bool:
    """Tell whether a chance stands clear of zero."""
    return chance >= max(_LEAST_CHANCE, 2 * stderr)


def _chance(chance: float, stderr: float = 0) -> Entry:
    """Write a chance, or a bound on one that is lost in its error."""
    if not chance:
        return ""
    bound = math.ceil((chance + 3 * stderr) / _LEAST_CHANCE) * _LEAST_CHANCE
    return Number(f"{chance:.7%}" if _is_known(chance, stderr) else f"<{bound:.7%}", chance)


def _one_in(chance: float, stderr: float) -> Entry:
    """Write a known chance as 1 in so many: to two decimals under 100, or else to three figures."""
    if not _is_known(chance, stderr):
        return ""
    odds = 1 / chance
    to_three_figures = float(f"{odds:.3g}")
    return Number(f"{odds:.2f}" if odds < 100 else f"{to_three_figures:,.0f}", odds)


# The keys of each list of records in the JSON, and the variables that they hold
_RETURNS = {
    "strategy": "play_name",
    "ev": "play_ev",
    "total_bet": "total_bet",
    "insurance_gain": "insurance_gain",
}
_EFFECTS = {"rule": "changed_rule", "alone": "effect_alone", "in_turn": "effect_in_turn"}
_VARIANTS = {"game": "variant", "ev": "variant_ev"}
_TESTS = {"figure": "tested"} | {name: f"test_{name}" for name in ("expected", "found", "allowed")}


def _json_fields(par: xr.Dataset) -> dict[str, Any]:
    payoffs = [f"{payoff:g}" for payoff in par.payoff.values]
    rules = rules_of(par).to_dict()
    default_rules = Rules().to_dict()
    labels = [*par.upcard.values, "all"]
    dealer = zip(labels, [*par.dealer.values, par.dealer_overall.values], strict=True)
    return fields_of(par) | {
        "strategy": par.play_name[0].item(),
        "house_edge": -par.ev.item(),
        "insured_ev": par.ev.item() + _insurance_gain(par),
        "payoffs": dict(zip(payoffs, par.payoff_share.values, strict=True)),
        "payoffs_stderr": dict(zip(payoffs, par.payoff_stderr.values, strict=True)),
        "hit_frequency_stderr": par.result_stderr.sel(result="win").item(),
        "returns": [
            row | {"rtp": 1 + row["ev"], "rtp_of_total": 1 + row["ev"] / row["total_bet"]}
            for row in records_as(par, _RETURNS)
        ],
        "effects": [
            row | {"value": rules[row["rule"]], "instead_of": default_rules[row["rule"]]}
            for row in records_as(par, _EFFECTS)
        ],
        "variants": records_as(par, _VARIANTS) if "variant" in par else [],
        "dealer": {label: dict(zip(par.outcome.values, row, strict=True)) for label, row in dealer},
        "side_bets": [table.fields() for table in _side_tables(par)],
        "tests": records_as(par, _TESTS),
    }


VIEWS = (Views(PAR, _report, _json_fields),)
