"""`deal(cover=True)` holds every cell's every action and each rare path, and breaks no rule."""

from collections import Counter
from functools import cache

import pytest

from bjlab.solver import audit, deal, solve
from bjlab.tables import AssumptionWarning, Rules
from bjlab.tables.game.cards import RANK_NAMES, TEN, parse_cards, total_of
from bjlab.tables.game.fields import DECLARED
from bjlab.tables.game.real_cards import parse_real_cards, real_shoe
from support.games import random_rules, random_seen_rules
from support.live import plays_live
from support.slow import slow

ORDINARY, SEEN, REDOUBLING = "1D H17 ES RSA", "double-exposure", "spanish-21 H17 DBL3"
GAMES = [ORDINARY, slow(SEEN), slow(REDOUBLING), slow("ENHC HOLE A-9,T SP1 CH5")]
# The others say what the shoe holds, or what the player sees.
RULES_OF_PLAY = [
    name
    for name, rule in DECLARED.items()
    if rule.values and name not in ("spanish_deck", "hole_card")
]
_ACTIONS = {"S": "stand", "H": "hit", "D": "double", "P": "split", "R": "surrender"}


@cache
def covering(game):
    return deal(game, cover=True)


def choices_in(row):
    """The cells that an unsplit round passes through, and a split's own, read from its cards."""
    dealer, letters = parse_cards(row.dealer), row.actions.removeprefix("I")
    upcard, group = RANK_NAMES[dealer[0]], "T" if dealer[1] == TEN else "A-9"
    columns = upcard, f"{upcard} with {group}", str(total_of(dealer[:2]))
    cards = parse_cards(row.cards)[0:3:2] if "P" in letters else parse_cards(row.hands)
    letters = "P" if "P" in letters else letters + "S" * (letters[-1:] in ("H", "D"))
    for taken, letter in enumerate(letters):
        held = cards[: 2 + taken]
        kind = "doubled " if "D" in letters[:taken] else f"{len(held)}-card " if taken else ""
        hands = [f"{kind}{total_of(held)}"]
        if held[0] == held[1] and not taken:
            hands.append(f"pair {RANK_NAMES[held[0]]}")
        yield from ((hand, column, _ACTIONS[letter]) for hand in hands for column in columns)


@pytest.mark.parametrize("game", GAMES)
def test_it_holds_every_action_that_the_exact_table_values(game):
    valued = set(solve(game, method="exact").ev.to_series().dropna().index)
    log = covering(game)
    assert valued - {choice for row in log.itertuples() for choice in choices_in(row)} == set()
    cells = log[log.covers.str.contains(" v .*:")]
    for row in cells.itertuples():
        cell, action = row.covers.split(": ")
        named = (*cell.split(" v "), action)
        assert named in choices_in(row) or "P" in row.actions, row
    assert len(log) < 1.5 * len(valued) and log.covers.is_unique


@pytest.mark.parametrize("game", GAMES)
def test_its_rounds_keep_the_rules_and_replay_from_their_cards(game):
    log, rules = covering(game), Rules.parse(game)
    assert audit(log, rules, stacked=True)
    assert [row for row in log.itertuples() if not plays_live(rules, row)] == []


@pytest.mark.slow
@pytest.mark.parametrize(("draw_rules", "seed"), [(random_rules, 3), (random_seen_rules, 2)])
def test_any_game_has_one_whose_rounds_its_shoe_can_deal(draw_rules, seed):
    rules = draw_rules(seed, shoe=(3, 0, 2, 5, 1, 3, 9, 3, 0, 6), split_hands=3)
    log, shoe = deal(rules, cover=True, suits=True), Counter(real_shoe(rules))
    assert len(log) > 300 and audit(log, rules, stacked=True)
    assert all(Counter(parse_real_cards(cards)) <= shoe for cards in log.cards)


@pytest.mark.parametrize(
    ("game", "dealer", "hands", "actions", "net"),
    [
        pytest.param(ORDINARY, ".*", ".*", r"PPP.*", None, id="three splits in a row"),
        pytest.param(ORDINARY, ".*", ".*", r"PS\|PS\|PS\|S", None, id="the last hand resplits"),
        pytest.param(ORDINARY, ".*", r"10 10(\|.*){3}", ".*", None, id="a pair at the limit"),
        pytest.param(ORDINARY, ".*", r"A \w+(\|A \w+){3}", ".*", None, id="aces are resplit"),
        pytest.param(ORDINARY, ".*", r"A 10\|.*", ".*", None, id="a split ace draws a ten"),
        pytest.param(ORDINARY, r"\w+ \w+", ".*", r"PH\|H", -2, id="both split hands bust"),
        pytest.param(ORDINARY, "A 10", ".*", "I", 0, id="insurance pays"),
        pytest.param(ORDINARY, "A 8", ".*", "ID", 1.5, id="insurance is lost on a double"),
        pytest.param(ORDINARY, "A 8", "10 A|A 10", "I", 1, id="even money"),
        pytest.param(ORDINARY, "10 A", "10 A|A 10", "", 0, id="two naturals"),
        pytest.param(ORDINARY, "A 10", ".*", "R", -0.5, id="early surrender to a natural"),
        pytest.param(ORDINARY, "(A 6|6 A) .*", ".*", "S", None, id="soft 17 in two cards"),
        pytest.param(ORDINARY, "(2 4 A|2 A 4) .*", ".*", "S", None, id="soft 17 in three"),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [
                (SEEN, "A 10", "10 A|A 10", "", 1),
                (REDOUBLING, ".*", ".*", "DDD", 8),
                (REDOUBLING, ".*", ".*", "DDR", -2),
                (REDOUBLING, ".*", "7s 7s 7s", "H", 3),
                (REDOUBLING, ".*", "[678]h [678]h [678]h", "H", 2),
                (REDOUBLING, ".*", "[678]s [678]h [678]d", "H", 1.5),
                (REDOUBLING, ".*", "7s 7s 7s", "D", 2),
                (REDOUBLING, ".*", ".*", "HHHHH", 3),
            ]
        ),
    ],
)
def test_it_holds_the_rare_paths(game, dealer, hands, actions, net):
    log = covering(game)
    for column, pattern in {"dealer": dealer, "hands": hands, "actions": actions}.items():
        log = log[log[column].str.fullmatch(f"(?:{pattern})")]
    assert len(log) > 0 if net is None else net in set(log.net)


@pytest.mark.slow
@pytest.mark.parametrize("name", RULES_OF_PLAY)
def test_an_engine_with_any_one_rule_wrong_fails_a_round(name):
    """That is of one game's log or the other's, since a log cannot show what is forbidden."""
    usual = Rules(peek=name != "natural_takes")
    value = next(value for value in DECLARED[name].values if value != getattr(usual, name))
    other = usual.replace(**{name: value})
    assert any(
        not plays_live(engine, row)
        for engine, game in ((other, usual), (usual, other))
        for row in covering(game)[::-1].itertuples()
    )


@pytest.mark.slow
def test_it_is_the_same_every_time_and_says_what_it_has_no_use_for():
    with pytest.warns(AssumptionWarning, match="strategy, rounds and seed have no effect"):
        log = deal(ORDINARY, "stand-at-17", cover=True, rounds=10, seed=1)
    assert log.equals(covering(ORDINARY))
