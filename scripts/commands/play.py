"""`bjlab play`: a game at the terminal, with a coach."""

import io
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from cyclopts import Parameter
from rich.console import Console
from rich.text import Text

from ...sim.engine.dealing import PENETRATION
from ...sim.live import LiveHand, Round, Session
from ...sim.runtime.batches import Runner
from ...solver.advising import coach as coaching
from ...solver.advising.coach import Coach, Counsel, Shortfall, name_of
from ...tables.errors import note_unused, one_of
from ...tables.game.actions import LETTERS, Action
from ...tables.game.cards import total_of
from ...tables.game.dealer import pushes_every_hand
from ...tables.game.definition import (
    SUITED_BONUSES,
    Fate,
    Money,
    as_if_paid_for,
    has_bonus,
    is_charlie,
    payoff,
)
from ...tables.game.hole_groups import SHOWN
from ...tables.game.real_cards import Card
from ...tables.game.sights import sights_of
from ...tables.write.labels import dollars, rules_in_brief
from ...tables.write.report.document import Report
from ...tables.write.report.parts import Block, Facts, Grid
from ..options import LOCAL_RUN, NO_RULES, Number, RuleOptions, RunOptions

_QUIT = ("q", "quit", "exit")
_HINT = "?"
_DOLLAR_AND_COMMAS = re.compile(r"^\$|,(?=\d{3}\b)")
_LISTED_MISTAKES = 10
_SUITED = dict(zip(SUITED_BONUSES, ("in mixed suits", "in one suit", "in spades"), strict=True))

# `--coach` may stand alone.
_AT_MOST_ONE_WORD = Parameter(
    consume_multiple=(0, 1),
    allow_repeating=False,
    negative=(),
    show_default="composition",
    metavar="WAY",
)

Options = Mapping[str, tuple[str, str]]  # By the name of the choice: its letter and its word


def command(
    *,
    bankroll: Number = 1000,
    bet: Number = 10,
    penetration: Number = PENETRATION,
    coach: Annotated[tuple[str, ...], _AT_MOST_ONE_WORD] = (),
    no_coach: Annotated[bool, Parameter(negative=(), show_default=False)] = False,
    game: RuleOptions = NO_RULES,
    run: RunOptions = LOCAL_RUN,
) -> None:
    """Play at the terminal, with a coach.

    Args:
        bankroll: The dollars that you start with.
        bet: The first bet on offer. Before each round you may type another.
        penetration: The share of the shoe before the cut card.
        coach: What it teaches: composition (best for your very cards), or chart (as on the card).
        no_coach: Say nothing of which choice was best, or of what a mistake cost.
    """
    rules = game.resolve()
    seed = Runner(run.seed, run.jobs).seed  # It checks both, and draws a seed if none was given.
    note_unused("one round is dealt at a time", jobs=run.jobs)
    note_unused("the coach is off", coach=no_coach and coach)
    session = Session(rules, bankroll=bankroll, bet=bet, penetration=penetration, seed=seed)
    seat = _Seat(session, None if no_coach else _coach_named(*coach))
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    keys = f"q leaves; {_HINT} asks the coach" if seat.coach else "q leaves"
    Report(
        "Play", [Facts({"Rules": rules_in_brief(rules), "Seed": str(seed), "Keys": keys})]
    ).show()
    try:
        with suppress(EOFError):
            while session.bankroll:
                _play_round(seat)
            _print("", "Your bankroll is gone.")
    finally:
        _print("")
        _summarize(seat).show()


def _coach_named(word: str = "composition") -> Coach:
    word = word.lower()
    one_of("coach", word, ("composition", "chart"))
    return Coach(by_chart=word == "chart")


@dataclass
class _Seat:
    """The person at the keyboard, as a `Player`."""

    session: Session
    coach: Coach | None

    def surrenders_early(self, deal: Round) -> bool:
        options = {coaching.SURRENDER: ("y", "yes"), coaching.PLAY_ON: ("n", "no")}
        question = "Surrender before the peek"
        choice = self._choose(deal, question, options, Coach.on_early_surrender)
        return choice == coaching.SURRENDER

    def insures(self, deal: Round) -> bool:
        options = {coaching.INSURE: ("y", "yes"), coaching.DECLINE: ("n", "no")}
        choice = self._choose(deal, "Insure for half the bet", options, Coach.on_insurance)
        return choice == coaching.INSURE

    def acts(self, deal: Round) -> Action:
        actions = {name_of(deal, action): action for action in deal.actions}
        options = {name: (LETTERS[action].lower(), name) for name, action in actions.items()}
        return actions[self._choose(deal, _question(deal), options, Coach.on_action)]

    def _choose(
        self,
        deal: Round,
        question: str,
        options: Options,
        consult: Callable[[Coach, Round], Counsel],
    ) -> str:
        """Ask until one of the options is typed, and have the coach judge it."""
        _print("", *_hand_lines(deal))
        menu = ", ".join(word.replace(key, f"[{key}]", 1) for key, word in options.values())
        meanings = {answer: choice for choice, answers in options.items() for answer in answers}
        while (answer := _ask(f"{question}: {menu}? ")) not in meanings:
            if answer == _HINT and self.coach:
                _coach_says(_hint(self.coach, consult(self.coach, deal)))
            else:
                keys = " ".join(key for key, _ in options.values())
                _print(f"Type one of {keys}, or q to leave.")
        chosen = meanings[answer]
        if self.coach:
            counsel = consult(self.coach, deal)
            shortfall = self.coach.judge(deal, counsel, chosen, self.session.bet)
            _coach_says(_verdict(self.coach, counsel, chosen, shortfall))
        return chosen


def _hint(coach: Coach, counsel: Counsel) -> str:
    ranked = sorted(counsel.values.items(), key=lambda item: -item[1])
    values = ", ".join(f"{choice} {ev:+z.3f}" for choice, ev in ranked)
    return f"the chart says {counsel.best}. {values.capitalize()}" if coach.by_chart else values


def _verdict(coach: Coach, counsel: Counsel, chosen: str, shortfall: Shortfall | None) -> str:
    if shortfall is None:
        is_charted = coach.by_chart and chosen == counsel.best
        return f"right, the chart says {chosen}." if is_charted else f"right, best is to {chosen}."
    cost = _total_cost([shortfall])
    if not shortfall.is_mistake:
        return f"right, by the card. With these very cards, to {shortfall.best} gains {cost}."
    best = f"the chart says {shortfall.best}" if coach.by_chart else f"best was to {shortfall.best}"
    if not shortfall.cost:
        return f"{best}, though with these cards yours cost nothing."
    return f"{best}. That cost {cost}."


def _question(deal: Round) -> str:
    stakes = [action for action in deal.actions if action in (Action.DOUBLE, Action.SPLIT)]
    free = [str(action) for action in stakes if not deal.price_of(action)]
    return f"Your play (free to {' or '.join(free)})" if free else "Your play"


def _play_round(seat: _Seat) -> None:
    session = seat.session
    _print("")
    if session.shoe.is_spent:
        _print("The cut card is out: the dealer shuffles.")
    _take_bet(session)
    try:
        deal = session.play_round(seat)
    except EOFError:
        _print("The round is called off, and your bet is returned.")
        raise
    _print("", *_hand_lines(deal, over=True))
    if deal.insured:
        _print(_outcome("Insurance {result}s", session.worth(deal.insurance_payoff)))
    sentence = "In all you {result}" if deal.insured else "You {result}"
    _print(_outcome(sentence, session.worth(deal.payoff)))


def _take_bet(session: Session) -> None:
    prompt = f"Bankroll {_money(session.bankroll)}. Bet (Enter for {_money(session.next_bet)})? "
    while answer := _ask(prompt):
        with suppress(ValueError):
            return session.set_bet(float(_DOLLAR_AND_COMMAS.sub("", answer)))
        most = _money(session.bankroll)
        _print(f"Type an amount such as 25 or 7.50, up to {most}, or q to leave.")
    return None


def _ask(prompt: str) -> str:
    """Read a line, in lower case. Leaving raises `EOFError`, as the end of the input does."""
    if sys.stdin is None:  # It was closed before the start.
        raise EOFError
    try:
        answer = input(prompt).strip().lower()
    except EOFError:
        print()
        raise
    if not sys.stdin.isatty():
        print(answer if answer.isprintable() else "")  # As a terminal would have echoed it
    if answer in _QUIT:
        raise EOFError
    return answer


def _hand_lines(deal: Round, *, over: bool = False) -> Iterator[Text]:
    """Yield a line for the dealer and one for each hand, as the player can see them."""
    if over or deal.rules.hole_card == SHOWN:
        yield _cards_line("Dealer", deal.dealer, _describe_dealer(deal))
    else:
        upcard, *hole = deal.dealer
        known = ", ".join(_known_of_hole_card(deal))
        yield _cards_line("Dealer", [upcard], known, face_down="??" if hole else "")
    for place, hand in enumerate(deal.hands, 1):
        label = "You" if len(deal.hands) == 1 else f"Hand {place}"
        yield _cards_line(label, hand.cards, ", ".join(_hand_notes(deal, hand, over=over)))


def _known_of_hole_card(deal: Round) -> Iterator[str]:
    if group := sights_of(deal.rules).hole_name(deal.sight):
        yield f"{group} in the hole"
    if deal.peeked and deal.natural_threatens:
        yield "no blackjack"


def _hand_notes(deal: Round, hand: LiveHand, *, over: bool) -> Iterator[str]:
    if len(hand.cards) > 1:
        yield from _describe_hand(deal, hand)
    if len(deal.hands) > 1 and over:
        yield _result_of(deal, hand)
    elif len(deal.hands) > 1 and hand is deal.hand:
        yield "to play"


def _cards_line(label: str, cards: list[Card], note: str, face_down: str = "") -> Text:
    line = Text(f"{label:8}")
    faces = [Text(str(card), "bold red" if card.is_red else "bold") for card in cards]
    if face_down:
        faces.append(Text(face_down))
    line += Text(" ").join(faces)
    return line + f"  ({note})" if note else line


def _describe_dealer(deal: Round) -> str:
    if pushes_every_hand(deal.rules, deal.dealer_ending):
        return "22, which pushes"
    return _describe_total(deal.dealer, natural=deal.dealer_ending.natural)


def _describe_hand(deal: Round, hand: LiveHand) -> Iterator[str]:
    """Yield a hand's total, and then whatever else decides what it is paid."""
    state = hand.state
    ending = deal.ending_of(hand)
    yield _describe_total(hand.cards, natural=ending.fate == Fate.NATURAL)
    if state.free:
        yield "free bet"
    if state.doubles > 1:
        yield f"doubled {state.doubles} times, to {state.stake} bets"
    elif state.doubled:
        yield "doubled for free" if state.doubled_for_free else "doubled"
    if state.surrendered:
        yield "rescued" if state.doubled else "surrendered"
    if ending.fate == Fate.WON:
        yield f"{len(hand.cards)}-card Charlie" if is_charlie(deal.rules, state) else "wins at once"
    if ending.fate != Fate.NATURAL and has_bonus(deal.rules, ending):
        yield _bonus(hand, Fraction(ending.wins))


def _bonus(hand: LiveHand, pays: Fraction) -> str:
    bonus = f"bonus of {pays.numerator}:{pays.denominator}"
    return f"{bonus} {_SUITED[pays]}" if len(hand.cards) == 3 else bonus


def _describe_total(cards: list[Card], *, natural: bool) -> str:
    if natural:
        return "blackjack"
    total = total_of(tuple(card.rank for card in cards))
    return f"bust with {total.points}" if total.bust else str(total)


def _result_of(deal: Round, hand: LiveHand) -> str:
    ending = as_if_paid_for(deal.ending_of(hand))  # Or a free hand's loss would read as a push
    return _win_lose_or_push(payoff(deal.rules, ending, deal.dealer_ending))


def _win_lose_or_push(won: Money) -> str:
    return "win" if won > 0 else "lose" if won < 0 else "push"


def _outcome(sentence: str, amount: Fraction) -> str:
    """Finish a sentence with the result and its amount, as in `You win $10.00.`"""
    words = sentence.format(result=_win_lose_or_push(amount))
    return f"{words} {_money(abs(amount))}." if amount else f"{words}."


def _summarize(seat: _Seat) -> Report:
    """Report the money, and the coach's record of the choices."""
    session = seat.session
    coach = seat.coach
    change = f"{'down' if session.winnings < 0 else 'up'} {_money(abs(session.winnings))}"
    facts = {
        "Rounds": f"{session.rounds:,}",
        "Bankroll": f"{_money(session.bankroll)} ({change if session.winnings else 'even'})",
    }
    if coach is None:
        return Report("Play", [Facts(facts)])
    cost = f", costing {_total_cost(coach.mistakes)}" if coach.mistakes else ""
    facts["Mistakes"] = f"{len(coach.mistakes):,} of {coach.choices:,} choices{cost}"
    if coach.finer_plays:
        facts["Finer plays"] = (
            f"{len(coach.finer_plays):,} where you rightly followed the card, but your very cards "
            f"allowed better, by {_total_cost(coach.finer_plays)}"
        )
    blocks: list[Block] = [Facts(facts)]
    if coach.mistakes:
        worst = sorted(coach.mistakes, key=lambda mistake: -mistake.cost)[:_LISTED_MISTAKES]
        rows = [
            [each.situation, each.chosen, each.best, f"{each.cost:.4f}", _money(each.money)]
            for each in worst
        ]
        blocks.append(Grid(["Worst mistakes", "You chose", "Best", "Bets", "Money"], rows, left=3))
    return Report("Play", blocks)


def _coach_says(words: str) -> None:
    _print(Text.assemble(("Coach: ", "bold"), words))


def _print(*lines: str | Text) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    for line in lines:
        console.print(line)


def _total_cost(shortfalls: Sequence[Shortfall]) -> str:
    bets = sum(shortfall.cost for shortfall in shortfalls)
    money = sum(shortfall.money for shortfall in shortfalls)
    return f"{bets:.4f} bets ({_money(money)}) on average"


def _money(amount: Fraction | float) -> str:
    return dollars(float(amount), cents=True)
