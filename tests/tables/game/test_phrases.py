"""Rules in plain words, as felts, placards and players have them."""

import warnings

import numpy as np
import pytest
from hypothesis import given

from bjlab.tables import InputError, Rules
from bjlab.tables.game.fields import DECLARED
from bjlab.tables.game.rules import rules_in_words
from bjlab.tables.game.shorthand import NAMED_GAMES, parse_shorthand
from bjlab.tables.game.states import states_of
from bjlab.tables.write.labels import rules_in_brief
from support.games import RULES, SEEDS, random_seen_rules

# Each word of shorthand, with ways to say the same. They must set just the same fields.
SAME_AS = {
    "1D": ["single deck", "Single-Deck Blackjack", "one deck", "1 deck"],
    "2D": ["double deck", "two decks", "2-deck game", "2 deck pitch"],
    "6D": ["six decks", "6 deck shoe", "6deck", "Decks: 6", "dealt from six decks of cards"],
    "INF": ["infinite decks"],
    "8D SPAN": ["eight Spanish decks"],
    "S17": [
        "Dealer must draw to 16 and stand on all 17s",
        "DEALER MUST DRAW TO 16, AND STAND ON ALL 17’S",
        "Dealer must stand on 17 and must draw to 16",
        "dealer stands on soft 17",
        "stand soft 17",
        "Dealer must stand on 17 or above and draw on 16 or below",
        "dealer stands on all hard and soft 17s",
        "the dealer does not hit soft 17",
        "dealer doesn't hit on a soft seventeen",
    ],
    "H17": [
        "Dealer must hit soft 17",
        "dealer hits soft 17",
        "hit soft 17",
        "dealer hits on soft 17s",
        "Dealer stands on hard 17 and hits soft 17",
        "dealer must draw to soft 17",
        "Dealer must stand on 17 and hit soft 17",
        "Dealer must draw to 16 and soft 17, and stand on all hard 17s or higher",
    ],
    "3:2": [
        "BLACKJACK PAYS 3 TO 2",
        "BJ pays 3:2",
        "3 to 2 blackjack",
        "naturals pay 3/2",
        "BLACK JACK PAYS 3 TO 2",
        "all blackjacks pay 3 to 2",
    ],
    "6:5": ["blackjack pays 6 to 5", "Blackjack pays six to five", "6-5", "blackjack pays 1.2"],
    "1:1": ["blackjack pays even money", "blackjack pays 1 to 1"],
    "INS": [
        "insurance pays 2 to 1",
        "Insurance (2:1)",
        "insurance offered",
        "2:1 insurance",
        "2 TO 1 INSURANCE 2 TO 1",
        "PAYS 2 TO 1 INSURANCE PAYS 2 TO 1",
    ],
    "NO-INS": ["no insurance", "insurance is not offered"],
    "DOA": [
        "double on any two cards",
        "double down on any first 2 cards",
        "double any two",
        "double down on anything, split any pair",
    ],
    "D9": ["double on 9, 10 or 11", "double 9–11", "double down only on 9, 10, and 11"],
    "D9S": ["double on 9, 10 or 11, hard or soft"],
    "D10": ["double on 10 or 11 only", "double down on 10 & 11 only", "double 10/11"],
    "ND": ["no doubling", "no double down", "doubling not allowed"],
    "DAS": ["double after split", "You may double down after splitting", "DAS: yes"],
    "NDAS": [
        "no double after split",
        "No doubling down after splitting",
        "double after split not allowed",
        "you cannot double after a split",
        "no DAS",
        "no-das",
        "Double after split: no",
    ],
    "SP1": ["no splitting"],
    "SP2": ["no resplitting", "no re-splits", "split once", "split to two hands"],
    "SP4": ["split up to 4 hands", "re-split to four hands", "split up to 3 times"],
    "RSA": ["resplit aces", "re-splitting of aces allowed", "aces may be resplit"],
    "NRSA": [
        "no resplitting aces",
        "no re-split of aces",
        "aces cannot be resplit",
        "aces may be split only once",
        "resplitting aces is not permitted",
    ],
    "HSA": ["hit split aces", "player may draw to split aces"],
    "NHSA": ["no hitting split aces", "split aces receive one card only", "one card on split aces"],
    "LS": ["late surrender", "surrender allowed", "Surrender", "surrender (late)"],
    "NS": ["no surrender", "surrender not allowed", "no late surrender", "Surrender: none"],
    "ES": ["early surrender", "Surrender: early"],
    "ES10": ["early surrender against 10", "early surrender vs. tens only"],
    "PEEK": ["dealer peeks", "dealer peeks on ace or ten", "dealer checks for blackjack"],
    "PEEKA": ["dealer peeks on aces only", "dealer checks for blackjack only under an ace"],
    "OBO": ["no hole card, original bets only", "dealer does not peek, lose original bet only"],
    "CH6": ["six card Charlie", "6-card-charlie"],
    "P22": ["dealer pushes on 22", "push 22"],
    "FREE": ["Free double on hard 9, 10 or 11", "free split on all pairs except tens"],
    "DAN": ["double down on any number of cards"],
    "DDR": ["double down rescue", "surrender after doubling"],
    "NO-DDR": ["no surrender after doubling", "no double down rescue"],
    "W21": ["player 21 always wins"],
    "TL": ["dealer wins all ties"],
    "SHOWN": ["both dealer cards dealt face up"],
    "spanish-21 H17": ["Spanish 21, dealer hits soft 17"],
    "free-bet": ["Free Bet Blackjack", "free bet rules"],
    "6D H17 DAS 6:5": ["6D/H17/DAS/6:5", "H17/6d/das 6/5"],
    "2:1 INS": ["2:1, insurance", "2:1 insurance pays 2 to 1"],
    "1:2": ["blackjack pays 1/2", "blackjack pays 0.5"],
    "6:5 H17 INS": [
        "Blackjack pays 6 to 5, dealer must hit soft 17. Insurance pays 2 to 1.",
        "BLACKJACK PAYS 6 TO 5\nDealer must hit\nsoft 17 • INSURANCE PAYS 2 TO 1",
        "insurance pays 2 to 1 6:5 H17",
    ],
    "6D 6:5": ["six deck blackjack pays 6 to 5"],
    "8D D10 LS": ["double on 10, 11, 8 decks with late surrender", "8D double 10-11 LS"],
    "NDAS NS H17": ["no DAS and no surrender and dealer hits soft 17"],
}


@pytest.mark.parametrize(("shorthand", "texts"), SAME_AS.items())
def test_words_set_just_what_their_shorthand_does(shorthand, texts):
    expected = parse_shorthand(shorthand)
    assert {text: parse_shorthand(text) for text in texts} == dict.fromkeys(texts, expected)


@pytest.mark.parametrize("text", ["no hole card", "European no hole card", "no peek"])
def test_no_hole_card_is_no_peek(text):
    assert Rules(text) == Rules("ENHC")


@pytest.mark.parametrize(
    "unclear",
    [
        "insurance pays 3 to 1",
        "insurance 3:1",
        "insurance - 6 to 5",
        "five card Charlie 2:1",
        "dealer stands on 16",
        "dealer hits hard 17",
        "dealer hits 17",
        "player hits soft 17",
        "no hit soft 17",
        "blackjack pays 6 for 5",
        "blackjack pays 6",
        "blackjack pays 3 to 0",
        "suited blackjack pays 2 to 1",
        "blackjack pays 2 to 1 in diamonds",
        "five card charlie pays 2 to 1",
        "double on 8, 9, 10 or 11",
        "double on 9 or 11",
        "double on 11 only",
        "no double on soft hands",
        "no double after split aces",
        "no splitting tens",
        "double after split except aces",
        "resplit aces up to 3 hands",
        "no early surrender",
        "no surrender against an ace",
        "no DAS or surrender",
        "no DAS and surrender",
        "DAS and surrender not allowed",
        "dealer peeks on tens only",
        "6 or 8 decks",
        "6-8 decks",
        "free double on any two cards",
        "no doubling 10-11",
        "double after split 10/11",
        "$25 minimum",
        "3 to 2 insurance",
        "2:1 five card Charlie",
        "no DAS/RSA",
        "surrender (sometimes)",
        "6/8 decks",
        "4.5/6",
        "0.75",
        "10/11",
    ],
)
def test_a_near_miss_is_refused_and_quoted_whole(unclear):
    for text in (unclear, f"free-bet, {unclear}; split to 3 hands"):
        with pytest.raises(InputError) as refusal:
            Rules(text)
        assert repr(unclear) in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hit soft 17, S17", "'hit soft 17' and S17 contradict"),
        ("no hole card, dealer peeks", "contradict"),
        ("no insurance, insurance pays 2 to 1", "contradict"),
        ("draw to 16 and stand on hard 17", "'stand on hard 17' leaves soft 17 open"),
        ("200 decks", "from 1 to 100"),
        ("a shoe of 90 cards: 9,9,9,9,9,9,9,9,9,10", "add up to 91"),
        ("dealer hits sotf 17", 'Did you mean "Dealer hits soft 17"'),
        ("6D no smoking LS", "unknown rule 'no smoking'"),
        ("H17 " * 1000, "at most 2,000 characters"),
    ],
    ids=lambda text: text[:30],
)
def test_the_cause_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        Rules(text)


@pytest.mark.parametrize("text", ["dealer draws to 17", "no double on 9 to 11", "decks", "CSM"])
def test_no_other_rule_is_suggested_for_being_spelled_alike(text):
    with pytest.raises(InputError, match="unknown rule") as refusal:
        Rules(text)
    assert "Did you mean" not in str(refusal.value)


def assert_reads_back(rules):
    """Words leave out the rules that have no bearing, so the games must also play alike."""
    lines = rules_in_words(rules)
    bullets = "\n".join(f"- {line}" for line in reversed(lines))
    for text in (rules_in_brief(rules), ". ".join(lines), ", ".join(lines), bullets):
        typed_back = Rules(text)
        assert rules_in_words(typed_back) == lines
        assert typed_back.counts == rules.counts
        for name, rule in DECLARED.items():
            if rule.values and rule.matters(rules) and name != "free_bets":
                assert getattr(typed_back, name) == getattr(rules, name)


@given(RULES | SEEDS.map(random_seen_rules))
def test_whatever_is_printed_in_words_can_be_typed_back(rules):
    assert_reads_back(rules)


@pytest.mark.parametrize("game", [*NAMED_GAMES, "classroom", "FREE D10 SP1", "FREE ND", "INF SPAN"])
def test_a_game_that_is_typed_back_plays_alike(game):
    rules = Rules(game)
    assert_reads_back(rules)
    states = states_of(rules)
    typed_back = states_of(Rules(rules_in_brief(rules)))
    assert np.array_equal(typed_back.legal, states.legal)
    assert np.array_equal(typed_back.payoffs, states.payoffs)


def test_a_brief_game_leaves_out_what_is_ordinary():
    assert rules_in_brief(Rules()) == "2 decks, dealer stands on soft 17, blackjack pays 3:2"
    assert rules_in_brief(Rules("8D H17 DOA NDAS LS 6:5")) == (
        "8 decks, dealer hits soft 17, blackjack pays 6:5, no double after a split, late surrender"
    )


def test_rules_take_text_and_keywords_override_it():
    assert Rules("6D H17") == Rules(decks=6, soft17="hit")
    assert Rules("six decks, H17", soft17="stand", das=False) == Rules(decks=6, das=False)
    assert Rules("spanish-21", shoe=(9,) * 10).decks is None
    with pytest.raises(InputError, match="decks=6, not 6"):
        Rules(6)


def test_the_library_assumes_two_decks_without_a_warning():
    with warnings.catch_warnings(action="error"):
        assert Rules("H17 6:5").decks == 2
