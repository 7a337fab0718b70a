"""What a par sheet says. The terminal and every format draw this one description."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import chain

from ..game.cards import parse_cards
from ..game.definition import INSURANCE_ODDS, SUITED_BONUSES, chance_of_spades
from ..game.fields import DECLARED
from ..game.hole_groups import SHOWN
from ..game.rules import Rules, is_infinite
from ..lazy import xr
from ..registry import Views, not_yet
from ..reports.bust import dealers_peek
from ..results.rows import records, signed
from ..results.schema import rules_of
from ..strategy.cells import UPCARDS
from ..strategy.insurance import when_to_insure
from ..write.charts.captions import rules_in_words, title_of
from ..write.labels import short_percent
from ..write.report.document import Report
from ..write.report.parts import Block, Bullets, CommandLine, Entry, Grid, Heading, Number, number
from .kinds import PAR
from .reports import HEADER, ParTable

_EXACT, _WORTH = "exact", "What each rule is worth"
_USUAL = "Where no rule says otherwise, the dealer draws below 17, a win pays 1:1 and a tie pushes."
_LEAST = 1e-9  # The smallest chance that is printed
_PLAYS = {"basic": "basic strategy", "composition": "composition play"}


def contents_of(par: xr.Dataset) -> Report:
    rules = rules_of(par)
    sections = [
        _summary(par),
        _section("Rules", [Bullets(rules_in_words(rules)), _USUAL, *_insurance(par)]),
        _returns(par),
        _distribution(par),
        *_bonuses(rules),
        _variants(par) if "variant" in par else _effects(par),
        _dealer(par),
        *map(_side_bet, side_tables(par)),
        _check(par),
        _method(par),
    ]
    title = f"{title_of(rules).removesuffix(' strategy')} par sheet"
    maker = f"bjlab {par.attrs.get('bjlab_version', '')}, seed {par.attrs['seed']}"
    return Report(title, [str(rules), *chain(*sections)], maker)


def _section(title: str, blocks: Sequence[Block]) -> list[Block]:
    return [Heading(title), *blocks]


def side_tables(par: xr.Dataset) -> Iterator[ParTable]:
    for place, name in enumerate(par.side_name.values.tolist()):
        own = par.isel(side_row=par.side_place.values == place)
        outcomes = tuple(own.side_outcome.values.tolist())
        terms = str(par.side_terms.values[place]) if "side_terms" in par else ""
        yield ParTable(name, outcomes, own.side_pays.values, own.side_chance.values, terms=terms)


def _summary(par: xr.Dataset) -> list[Block]:
    ev, variance, stderr = par.ev.item(), par.variance.item(), par.variance_stderr.item()
    sd, bound = math.sqrt(variance), "upper bound" if par.split_chance else _EXACT
    results = zip(par.result_share.values, par.result_stderr.values, strict=True)
    names = "Hit frequency (a net win)", "Pushes", "Losses"
    gain = par.insurance_gain[0].item()
    rows = [
        *_edges(ev, gain, par.total_bet.values[0]),
        ("Variance", number(variance, ".5f"), _error(stderr, ".6f")),
        ("Standard deviation", number(sd, ".5f"), _error(sd and stderr / (2 * sd), ".6f")),
        *(
            (name, number(share, ".4%"), _error(error, ".5%"))
            for name, (share, error) in zip(names, results, strict=True)
        ),
        ("The most that a round can win", number(par.most_won.item(), "zg"), bound),
        ("The most that a round can lose", number(par.most_lost.item(), "zg"), bound),
        *(
            (f"RTP of the side bet {table.bet}", number(1 + table.ev, "z.4%"), _EXACT)
            for table in side_tables(par)
        ),
    ]
    unless = " unless they say so" if gain else ""
    scope = (
        f"Figures are for the first round from a full shoe, under {_play(par, 0)}, without "
        f"insurance{unless}. Amounts are in initial bets. The check by dealing {_outcome(par)}."
    )
    blocks: list[Block] = [scope, Grid(("Figure", "Value", "Standard error"), rows)]
    beaten = ["the main game"] * (ev + gain > 0) + [
        t.bet for t in side_tables(par) if t.favours_player
    ]
    if beaten:
        blocks.append(f"The player has the edge in {' and in '.join(beaten)}.")
    return _section("Summary", blocks)


def _edges(ev: float, insurance_gain: float, total_bet: float) -> list[tuple[str, Number, str]]:
    """The summary's first rows. Where insuring pays, they begin with a player who does so."""
    figures = {}
    if insurance_gain:
        insured = ev + insurance_gain
        figures["Return to player (RTP), insuring when it pays"] = number(1 + insured, ".4%")
        figures["House edge, insuring when it pays"] = number(-insured, "z.4%")
    never = ", never insuring" if insurance_gain else ""
    figures[f"Return to player (RTP), on the initial bet{never}"] = number(1 + ev, ".4%")
    figures[f"RTP on the total bet{never}"] = number(1 + ev / total_bet, ".4%")
    figures[f"House edge{never}"] = number(-ev, "z.4%")
    return [(name, value, _EXACT) for name, value in figures.items()]


def _insurance(par: xr.Dataset) -> Iterator[str]:
    if not math.isnan(ev := par.insurance_ev.item()):
        yield (
            f"Insurance is offered under an ace, and pays {INSURANCE_ODDS} to 1. Taken at every "
            f"offer, its house edge is {-ev:z.4%} of its own stake (exact)."
        )
        yield from when_to_insure(rules_of(par))


def _returns(par: xr.Dataset) -> list[Block]:
    plays = records(par, "playing")
    header = ["Strategy", "House edge", "RTP, initial", "Total bet", "RTP, total"]
    rows = [
        [
            _play(par, place).capitalize() if row["play_name"] in _PLAYS else _play(par, place),
            number(-row["play_ev"], "z.4%"),
            number(1 + row["play_ev"], ".4%"),
            number(row["total_bet"], ".6f"),
            number(1 + row["play_ev"] / row["total_bet"], ".4%"),
        ]
        for place, row in enumerate(plays)
    ]
    words = (
        "Basic strategy goes by the hand's total, with the best play for each total's two-card "
        "hands. Composition play goes by the very cards of the hand. The total bet is the mean of "
        "the player's own stakes, with doubles and splits. All these are exact."
    )
    if gain := plays[0]["insurance_gain"]:
        words += f" Insuring whenever the cards seen favour it adds {gain:.4%} to the initial RTP."
    return _section("Return to player", [Grid(header, rows), words])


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
    shares, unsplit = par.payoff_share.values, par.payoff_unsplit.values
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
    table = Grid(header, [*rows, total], has_total=True)
    return _section("What a round pays", [table, words])


def _bonuses(rules: Rules) -> Iterator[list[Block]]:
    if not rules.bonuses:
        return
    spades = [float(chance_of_spades(rules, parse_cards(hand))) for hand in ("6,7,8", "7,7,7")]
    chances = [1 - 4 * s for s in spades], [3 * s for s in spades], spades
    names = "Mixed suits", "All hearts, diamonds or clubs", "All spades"
    rows = [
        (name, f"{pays.numerator}:{pays.denominator}", *(number(x, ".4%") for x in own))
        for name, pays, own in zip(names, SUITED_BONUSES, chances, strict=True)
    ]
    table = Grid(("Suits", "Pays", "Share of 6,7,8", "Share of 7,7,7"), rows)
    words = "These are exact, and the results above include them. A doubled hand has no bonus."
    yield _section("Suited bonuses", [table, words])


def _effects(par: xr.Dataset) -> list[Block]:
    rules, edge = rules_of(par), -par.default_ev.item()
    rows: list[list[Entry]] = [["The default game", "", "", number(edge, "z.4%")]]
    for row in records(par, "change"):
        edge += row["effect_in_turn"]
        effects = (number(row[name], "+z.4%") for name in ("effect_alone", "effect_in_turn"))
        rows.append([_change(rules, row["changed_rule"]), *effects, number(edge, "z.4%")])
    words = (
        f"bjlab's default game is {Rules()}. Alone is what a change adds to that game's house "
        "edge, and In turn is what it adds after the changes above it. They differ where rules "
        "act on each other. All are exact, with each game under its own basic strategy."
    )
    return _section(_WORTH, [Grid(("Change", "Alone", "In turn", "House edge"), rows), words])


def _variants(par: xr.Dataset) -> list[Block]:
    own, own_ev = rules_in_words(rules_of(par)), par.default_ev.item()
    rows: list[list[Entry]] = [["This game", "", number(-own_ev, "z.4%")]]
    for game, ev in zip(par.variant.values.tolist(), par.variant_ev.values, strict=True):
        change = ". ".join(x for x in rules_in_words(Rules.parse(game)) if x not in own)
        rows.append([change, number(own_ev - ev, "+z.4%"), number(-ev, "z.4%")])
    words = (
        "This is bjlab's default game. Each row changes one of its rules, and gives what that adds "
        "to the house edge. All are exact, with each game under its own basic strategy."
    )
    return _section(_WORTH, [Grid(("Change", "Adds", "House edge"), rows), words])


def _change(rules: Rules, name: str) -> str:
    rule, value = DECLARED[name], rules.to_dict()[name]
    if not rule.values:
        return "The game's own shoe" if name == "shoe" else f"{rule.label}: {value}"
    caption = rule.said_of(value).caption
    return caption if isinstance(caption, str) and len(caption.splitlines()) == 1 else rule.label


def _dealer(par: xr.Dataset) -> list[Block]:
    rules, columns = rules_of(par), tuple(par.upcard.values.tolist())
    chances = zip((*columns, "All"), (*par.dealer.values, par.dealer_overall.values), strict=True)
    seen, form = ("Upcard", ".4%") if columns == UPCARDS else ("Dealer", ".2%")  # To fit 80 columns
    rows = [(label, *(number(chance, form) for chance in own)) for label, own in chances]
    table = Grid((seen, *map(str.capitalize, par.outcome.values.tolist())), rows, has_total=True)
    words = f"These are exact, {dealers_peek(rules, False)}, for a hand that is always played out."
    if rules.naturals:
        words += " A natural is a blackjack."
    if rules.hole_card == SHOWN:
        words += " It has no row of its own, but is a part of All."
    if "22" in par.outcome:
        words += " A 22 pushes, so Bust is 23 or more."
    return _section("How the dealer's hand ends", [table, words])


def _side_bet(table: ParTable) -> list[Block]:
    chances = table.chances.tolist()
    values = zip(
        table.pays, chances, [c and 1 / c for c in chances], table.contributions, strict=True
    )
    totals = 0, sum(chances), 0, table.ev
    rows = [
        (name, *map(Number, texts, map(float, own)))
        for (name, *texts), own in zip(table.rows(), [*values, totals], strict=True)
    ]
    summary = " ".join(f"{label}: {text}." for label, text in table.summary().items())
    terms = [table.terms] if table.terms else []
    blocks = *terms, Grid(HEADER, rows, has_total=True), summary
    return _section(f"Side bet: {table.bet}", blocks)


def _check(par: xr.Dataset) -> list[Block]:
    rows = [
        (
            row["tested"],
            *(number(row[f"test_{name}"], "z.6f") for name in ("expected", "found", "allowed")),
            "yes" if abs(row["test_found"] - row["test_expected"]) <= row["test_allowed"] else "NO",
        )
        for row in records(par, "test")
    ]
    runs_down, settings = not is_infinite(rules_of(par)), par.attrs
    per_shoe = f", {settings['rounds_per_shoe']:,} to a shoe," if runs_down else ""
    blocks: list[Block] = [
        f"The check {_outcome(par)}. It played {settings['rounds']:,} rounds of the main game"
        f"{per_shoe} from shuffled cards. A true sheet fails it less than once in 1,000.",
        Grid(("Figure", "Sheet", "Dealt", "May differ by", "Agrees"), rows),
        "The EV is a round's mean result. Taking the luck out subtracts from each round a term "
        "whose mean is zero, which leaves a smaller error. The chance of every listed result "
        "was compared, and the row shows the one that agrees least.",
    ]
    if runs_down:
        blocks.append(
            f"With a cut card at {short_percent(settings['penetration'])} of the shoe, the house "
            f"edge was {-par.cut_card_ev.item():z.4%}, with a standard error of "
            f"{par.cut_card_stderr.item():.4%}. That is no part of the verdict."
        )
    return _section("Check by dealing", blocks)


def _method(par: xr.Dataset) -> list[Block]:
    exact = (
        "An exact figure is a sum over every way in which the cards can fall, in double precision. "
        "Any other comes with its standard error."
    )
    maker = f"bjlab {par.attrs.get('bjlab_version', '')}"
    if command := par.attrs.get("command"):
        again = f"With {maker}, this command makes the sheet again:", CommandLine(command)
    else:
        arguments = f"rounds={par.attrs['rounds']} and seed={par.attrs['seed']}"
        again = (
            f"With {maker}, par_sheet makes the sheet again from the same inputs, {arguments}.",
        )
    return _section("Method", [exact, *again])


def _play(par: xr.Dataset, place: int) -> str:
    name = str(par.play_name.values[place])
    return _PLAYS.get(name, name)


def _outcome(par: xr.Dataset) -> str:
    return "passed" if par.passed else "FAILED"


def _error(stderr: float, form: str) -> Entry:
    return number(stderr, form) if stderr else _EXACT


def _is_known(chance: float, stderr: float) -> bool:
    return chance >= max(_LEAST, 2 * stderr)


def _chance(chance: float, stderr: float = 0) -> Entry:
    if not chance:
        return ""
    bound = math.ceil((chance + 3 * stderr) / _LEAST) * _LEAST
    return Number(f"{chance:.7%}" if _is_known(chance, stderr) else f"<{bound:.7%}", chance)


def _one_in(chance: float, stderr: float) -> Entry:
    """To three figures, if the chance is known at all well, or to two decimals if it is short."""
    if not _is_known(chance, stderr):
        return ""
    odds = 1 / chance
    return Number(f"{odds:.2f}" if odds < 100 else f"{float(f'{odds:.3g}'):,.0f}", odds)


VIEWS = (Views(PAR, contents_of, not_yet),)
