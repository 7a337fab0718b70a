"""How charts and figures are written for players, wherever they are shown."""

import math

from ..game.cards import RANK_NAMES
from ..game.rules import Rules, rules_in_words
from ..lazy import Dataset
from ..results.intervals import half_width_of
from ..results.schema import rules_of
from ..strategy.cells import PAIR_ROWS, TOTALS, Row
from ..strategy.insurance import insurance_pays


def row_label(row: Row) -> str:
    """Label a row as it is known within its block: `16`, `A,7` or `8,8`.

    Soft 12 is `12`, since `A,A` is the pair's row.
    """
    if row in PAIR_ROWS:
        name = RANK_NAMES[PAIR_ROWS.index(row)]
        return f"{name},{name}"
    points, soft = TOTALS[row]
    return f"A,{points - 11}" if soft and points > 12 else str(points)


def rules_in_brief(rules: Rules) -> str:
    """Describe a game in words for a report, leaving out what is ordinary. It can be typed back."""
    first, *others = rules_in_words(rules, brief=True)
    phrases = [first, *(phrase[0].lower() + phrase[1:] for phrase in others)]
    separator = "; " if any("," in phrase for phrase in phrases) else ", "
    return separator.join(phrases)


def percent(share: float, digits: int = 3) -> str:
    """Write a signed percentage, such as an EV."""
    return f"{share:+z.{digits}%}"


def short_percent(share: float) -> str:
    """Write a setting such as a confidence with only the digits that it has: `95%` or `99.9%`."""
    return f"{100 * share:g}%"


def dollars(amount: float, *, cents: bool = False) -> str:
    """Write money as `$1,200` or `-$7.50`. A whole amount has no cents unless `cents` is set."""
    text = f"{amount:z,.2f}" if cents or round(amount, 2) % 1 else f"{amount:z,.0f}"
    return f"-${text[1:]}" if text.startswith("-") else f"${text}"


def per_100_bet(share: float) -> str:
    """Write the size of an EV or a cost in money, as in `$0.19 per $100 bet`."""
    amount = round(100 * abs(share), 2)
    words = "under a cent" if share and not amount else dollars(amount, cents=True)
    return f"{words} per $100 bet"


def counted(count: int, noun: str, plural: str = "") -> str:
    """Write a count with its noun: `no faults`, `1 fault` or `1,200 faults`."""
    if count == 1:
        return f"1 {noun}"
    nouns = plural or f"{noun}s"
    return f"{count:,} {nouns}" if count else f"no {nouns}"


def seats(result: Dataset) -> str:
    """Say who was dealt in, as in `2 spots behind 3 others`."""
    spots = counted(result.attrs["spots"], "spot")
    others = result.attrs["others"]
    return f"{spots} behind {counted(others, 'other')}" if others else f"{spots}, heads up"


def edge_in_words(ev: float) -> str:
    """Say what an EV means to a player, in a clause such as `the house edge is 0.19%: ...`."""
    amount = per_100_bet(ev)
    if ev > 0:
        return f"your edge is {ev:.2%}: you win {amount}"
    return f"the house edge is {-ev:z.2%}: you lose {amount}"


def digits_for(half_width: float) -> int:
    """Count the decimals that a percentage needs: two figures of its interval, and at least 3."""
    if not 0 < half_width < math.inf:
        return 3
    return max(3, 1 - math.floor(math.log10(100 * half_width)))


def simulated_ev(ev: float, half_width: float, confidence: float) -> str:
    """Write an EV with its interval. It is never called exact, even if it did not vary."""
    if math.isnan(half_width):
        return f"{percent(ev)} (too few shoes for an interval)"
    if half_width == 0:
        return f"{percent(ev)} (no interval, as the results did not vary)"
    digits = digits_for(half_width)
    interval = f"± {half_width:.{digits}%} ({short_percent(confidence)} confidence)"
    return f"{percent(ev, digits)} {interval}"


def dealing(result: Dataset) -> str:
    """Say when a result's shoes were shuffled, and its seed."""
    per_shoe = result.attrs.get("rounds_per_shoe")
    cut = f"{per_shoe:,} a shoe" if per_shoe else f"{short_percent(result.penetration)} penetration"
    return f"{cut}, seed {result.attrs['seed']}"


def rounds_dealt(run: Dataset, rounds: int) -> str:
    """Say how a run's rounds were dealt and, if it was made just now, how long they took."""
    dealt = f"{rounds:,} rounds, {dealing(run)}"
    seconds = run.encoding.get("seconds")
    return dealt if seconds is None else f"{dealt}, in {seconds:.2f} s"


def strategy_in_words(result: Dataset) -> str:
    """Name the strategy of a player who does not count, with any insurance that it takes."""
    strategy = result.attrs.get("strategy", "not recorded")
    if insurance_pays(rules_of(result)):
        return f"{strategy}, insuring when the cards seen favour it"
    return strategy


def covariance_fact(result: Dataset, name: str, confidence: float | None = None) -> dict[str, str]:
    """State the covariance of two spots, if the result has one by this name."""
    if name not in result:
        return {}
    half_width = half_width_of(result[f"{name}_stderr"].item(), confidence or result.confidence)
    interval = f"± {half_width:.4f}" if half_width > 0 else "(too few shoes for an interval)"
    return {"Covariance": f"{result[name].item():.4f} {interval} between two spots"}
