import re

import numpy as np
import pytest
from playwright.sync_api import expect

from bjlab.solver import advise
from bjlab.tables import Rules
from bjlab.tables.game.actions import Action
from bjlab.tables.game.cards import TEN, parse_cards
from bjlab.tables.game.definition import Hand, actions, actions_against_any, split, step
from bjlab.tables.results.hand_costs import split_card
from support.slow import slow

from . import parts
from .parts import PHONE, deal, deal_until, enlarge_type, is_in_view, text


def seeded(page, group):
    page.evaluate(
        "() => { let x = 1; Math.random = () => (x = x * 48271 % 2147483647) / 2 ** 31; }"
    )
    parts.practise(page, "missed")
    parts.practise(page, group)
    return page


def practise(page, group="All"):
    """With chance held still, so that the questions come in the order of their weights."""
    page.evaluate("() => { Math.random = () => 0.5; }")
    page.get_by_role("radio", name="Practice").check()
    page.get_by_role("radio", name="Missed").check()
    page.get_by_role("radio", name=group).check()


def question(page):
    """The cell that is asked, and the values of the cards that are held."""
    upcard, *held = (
        re.sub("[JQK]", "10", text.split()[0]) for text in page.locator(".card").all_inner_texts()
    )
    return page.locator("#hand").inner_text().removeprefix("Your hand: "), upcard, held


def test_practice_deals_each_hand_once_the_likeliest_and_costliest_first(exact_table, visit):
    page = visit(exact_table)
    practise(page, "Soft")
    dealt = page.evaluate(
        """() => Array.from({ length: 80 }, () => {
            const asked = ["hand", "upcard"].map(id => document.getElementById(id).textContent);
            document.querySelector("#answers .stand").click();
            document.getElementById("next").click();
            return asked;
        })"""
    )
    cells = [(hand.split(": ")[1], re.sub("[JQK]", "10", card.split()[0])) for hand, card in dealt]
    assert len(set(cells)) == 80
    assert all(hand.startswith("soft") for hand, _ in cells)
    margins = (np.ptp(np.sort(exact_table.ev.loc[at].dropna("action"))[-2:]) for at in cells)
    chances = (exact_table.frequency.loc[at].item() for at in cells)
    weights = np.array([p * min(cost, 0.2) for p, cost in zip(chances, margins, strict=True)])
    assert (weights[1:] <= 1.01 * weights[:-1]).all()  # The page keeps three figures.


def test_a_mistake_is_priced_and_comes_back_until_it_is_put_right(exact_table, visit):
    page = visit(exact_table, 320, **PHONE)
    practise(page, "Pairs")
    assert question(page) == ("pair 10", "10", ["10", "10"])
    page.get_by_role("button", name="split").tap()
    evs = exact_table.ev.loc["pair 10", "10"]
    cost = (evs.loc["stand"] - evs.loc["split"]).item()
    expect(page.locator("#feedback")).to_have_text(
        f"The chart says stand. To split costs {cost:.5f} bets on average."
    )
    page.keyboard.press("s")  # Too late
    page.keyboard.press("Enter")
    assert question(page)[:2] != ("pair 10", "10")
    page.get_by_role("radio", name="Missed 1").check()
    assert question(page)[:2] == ("pair 10", "10")
    page.keyboard.press("r")  # Not allowed
    page.keyboard.press("S")
    expect(page.locator("#feedback")).to_have_text("Right: stand.")
    expect(page.locator("#score")).to_have_text(
        f"1 of 2 right. Mistakes cost about {cost:.3f} bets."
    )
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.get_by_role("button", name="Next hand").tap()
    expect(page.locator("#feedback")).to_have_text("No missed hand is left.")


@pytest.mark.slow
def test_a_simulated_cost_has_its_interval_and_a_tie_is_no_mistake(rough_table, visit):
    rough_table.tie.loc["pair 10", "10"] = True
    page = visit(rough_table)
    runner_up, worst = rough_table.ev.loc["pair 10", "10"].to_series().nlargest(4).index[[1, 3]]
    for action, words in [(runner_up, "is no mistake"), (worst, re.compile(r"costs \S+\s±\s0\.0"))]:
        practise(page, "Pairs")
        page.get_by_role("button", name=action).click()
        expect(page.locator("#feedback")).to_contain_text(words)


@pytest.mark.slow
def test_practice_deals_only_what_the_shoe_holds(gappy_table, visit):
    questions = visit(gappy_table).evaluate("game.questions")
    assert len(questions) == (gappy_table.frequency > 0).sum()
    deals = [deal for each in questions for deal in each["deals"]]
    assert not any("2" in [deal["dealer"], *deal["held"].split(",")] for deal in deals)


@pytest.mark.slow
def test_one_deck_never_shows_a_card_twice_and_a_spanish_deck_has_no_ten(solved, visit):
    page = seeded(visit(solved("1D")), "pair")
    dealt = [each["dealer"] + each["held"] for each in deal(page, 300)]
    assert all(len(set(cards)) == 3 for cards in dealt)
    assert len({card for cards in dealt for card in cards}) == 52
    page = seeded(visit(solved("spanish-21")), "pair")
    assert len({card for each in deal(page, 300) for card in each["held"]}) == 48


@pytest.mark.parametrize(
    "game", ["spanish-21", *map(slow, ["free-bet", "6D DBL2 D9", "FREE DDR CH5", "1D DDR SHOWN"])]
)
def test_an_added_hand_is_in_an_order_that_can_happen(game, solved, visit):
    page, rules = seeded(visit(solved(game)), "added"), Rules.parse(game)
    dealt = deal(page, 500)
    for each in dealt:
        first, *drawn, last = parse_cards(each["held"])
        is_doubled, is_free = each["hand"].startswith("doubled"), each["hand"].startswith("free")
        hand = split(rules, Hand((first, first)))[1] if is_free else Hand((first,))
        final = Action.DOUBLE if is_doubled else Action.HIT
        for action, card in [*((Action.HIT, card) for card in drawn), (final, last)]:
            assert action in actions_against_any(rules, hand)
            hand = step(rules, hand, action, card)
        assert each["hand"].endswith(str(hand.total)) and each["marked"] == is_doubled
        assert hand.free == is_free and not hand.doubled_for_free
        assert not is_free or first == split_card(hand.cards)
        assert len(actions(rules, hand, TEN)) > 1, each
    assert any(each["marked"] for each in dealt) == (game != "free-bet")


@pytest.mark.slow
def test_special_cannot_be_passed_by_always_rescuing_or_hitting(solved, visit):
    questions = visit(solved("spanish-21")).evaluate("game.questions")
    special = [each for each in questions if each["group"] == "added"]
    for is_doubled, habit in [(True, "rescue"), (False, "hit")]:
        own = [each for each in special if each["hand"].startswith("doubled") == is_doubled]
        assert 0.3 < np.mean([each["answers"][0]["word"] == habit for each in own]) < 0.7


@pytest.mark.parametrize(
    ("game", "group", "hands"),
    [("spanish-21", "hard", 1), slow("1D SHOWN", "hard", 4), slow("spanish-21 1D", "added", 4)],
)
def test_what_advise_calls_best_for_the_cards_on_screen_is_right(game, group, hands, solved, visit):
    page = seeded(visit(solved(game)), group)
    exceptions = [
        (question, dealt)
        for question in page.evaluate("game.questions")
        for dealt in question["deals"]
        if question["group"] == group and min(dealt["costs"]) < 0
    ]
    for question, dealt in exceptions[:: len(exceptions) // hands][:hands]:
        deal_until(page, f"{dealt['held']} v {dealt['dealer']}")
        upcard, *hole = dealt["dealer"].split(",")
        doubled = question["hand"].startswith("doubled")
        best = advise(dealt["held"].split(","), upcard, game, hole=hole, doubled=doubled).best
        assert best != question["answers"][0]["action"]
        page.click(f"#answers .{best}")
        assert text(page, "#feedback").startswith("Right: with these cards")


@pytest.mark.slow
def test_the_dealers_card_stays_in_view_on_a_small_phone(solved, games, visit):
    for dataset, group in [(solved("spanish-21"), "added"), (games, "all")]:
        page = seeded(visit(dataset, 360, 640, **PHONE), group)
        page.tap("#answers .stand")
        for selector in ("#upcard .card", "#answers", "#feedback", "#next"):
            assert is_in_view(page, selector), selector


def test_practice_fits_a_phone_with_type_half_as_large_again(solved, visit):
    page = visit(solved("spanish-21"), 360, 640, **PHONE)
    enlarge_type(page)
    parts.practise(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.slow
def test_a_tiny_mistake_does_not_read_as_nothing(exact_table, visit):
    evs = exact_table.ev.loc["pair 10", "10"]
    evs.loc["split"] = evs.loc["stand"] - 2e-7
    page = visit(exact_table)
    practise(page, "Pairs")
    deal_until(page, "pair 10 v 10")
    page.click("#answers .split")
    for selector in ("#answers .split", "#feedback", "#score"):
        assert "0.0000002" in text(page, selector)


def test_the_record_is_forgotten_only_when_that_is_confirmed(exact_table, visit):
    page = visit(exact_table)
    practise(page, "Pairs")
    page.click("#answers .split")
    page.click("#forget")  # Playwright dismisses a dialog that nobody takes.
    assert text(page, "#missed-count") == "1"
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#forget")
    assert (text(page, "#score"), text(page, "#missed-count")) == ("", "0")


@pytest.mark.slow
def test_a_browser_that_stores_nothing_still_keeps_the_score(exact_table, visit):
    page = visit(exact_table)
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('refused'); }; }")
    practise(page, "Pairs")
    page.click("#answers .split")
    assert text(page, "#score").startswith("0 of 1 right")


@pytest.mark.slow
def test_a_doubled_hand_is_asked_to_redouble_and_its_values_are_explained(solved, visit):
    expect(visit(solved("1D")).locator("#terms")).not_to_contain_text("doubled once")
    page = visit(solved("6D DBL2"))
    expect(page.locator("#terms")).to_contain_text("doubled once")
    practise(page, "Special")
    deal_until(page, "doubled hard 11 v 6")
    page.keyboard.press("d")
    expect(page.locator("#feedback")).to_have_text("Right: redouble.")


def cost_in_feedback(page):
    return float(re.search(r"costs (\S+) bets with these cards", text(page, "#feedback"))[1])


@pytest.mark.parametrize("is_tie", [False, True])
def test_a_mistake_is_priced_by_the_cards_on_screen_and_not_by_their_cell(is_tie, solved, visit):
    table = solved("spanish-21").copy(deep=True)
    table.tie.loc["hard 14", "4"] = is_tie  # As it is in a simulated table
    page = seeded(visit(table), "hard")
    deal_until(page, "6,8 v 4")
    page.click("#answers .stand")
    values = advise("6,8", "4", "spanish-21").values
    assert cost_in_feedback(page) == pytest.approx(values["hit"] - values["stand"], abs=1e-5)
    assert text(page, "#answers .stand small") == "-0.035"
    assert text(page, "#score") == "0 of 1 right. Mistakes cost about 0.035 bets."


@pytest.mark.parametrize(
    ("game", "group"), [("spanish-21", "added"), slow("1D SHOWN", "hard"), slow("1D", "hard")]
)
def test_every_button_shows_what_advise_gives_for_the_cards(game, group, solved, visit):
    page = seeded(visit(solved(game)), group)
    for _ in range(6):
        dealt = parts.on_the_table(page)
        upcard, *hole = (card[:-1] for card in dealt["dealer"])
        held = [card[:-1] for card in dealt["held"]]
        values = advise(held, upcard, game, hole=hole, doubled=dealt["marked"]).values
        page.click("#answers .stand")
        shown = {action: text(page, f"#answers .{action} small") for action in values}
        (charted,) = (action for action in shown if shown[action] == "✓")
        for action in shown.keys() - {charted}:
            gain = 0 if shown[action] == "tie" else float(shown[action])
            assert gain == pytest.approx(values[action] - values[charted], abs=6e-4), dealt
        page.click("#next")


def test_a_miss_comes_back_as_the_same_cards_and_only_they_clear_it(solved, visit):
    page = seeded(visit(solved("spanish-21")), "hard")
    deal_until(page, "6,8 v 4")
    cards = parts.texts(page, ".card")
    page.click("#answers .stand")
    deal_until(page, "4,10 v 4")  # In the same cell, but here it is right to stand.
    page.click("#answers .stand")
    assert text(page, "#feedback").startswith("Right")
    parts.practise(page, "missed")
    for _ in range(5):
        assert parts.texts(page, ".card") == cards
        page.click("#answers .stand")
        page.click("#next")
    page.click("#answers .hit")
    assert text(page, "#missed-count") == "0"


def test_a_miss_that_was_stored_without_its_cards_can_be_cleared(exact_table, visit):
    page = visit(exact_table)
    page.evaluate("() => writeRecord({ hands: 1, right: 0, cost: 1, missed: ['hard 17 v 6'] })")
    parts.practise(page, "missed")
    assert question(page)[:2] == ("hard 17", "6")
    page.click("#answers .stand")
    assert text(page, "#missed-count") == "0"


def test_practice_says_that_suits_are_ignored_only_where_they_pay(solved, exact_table, visit):
    for table, is_said in [(solved("spanish-21"), True), (exact_table, False)]:
        page = visit(table)
        parts.practise(page, "hard")
        assert ("Suits are ignored" in page.locator("#note").inner_text()) == is_said


def test_enter_presses_the_button_that_has_the_focus(exact_table, visit):
    page = visit(exact_table)
    practise(page, "Pairs")
    page.focus("#answers .split")
    page.keyboard.press("Enter")
    assert text(page, "#score").startswith("0 of 1 right")
    page.once("dialog", lambda dialog: dialog.accept())
    page.focus("#forget")
    page.keyboard.press("Enter")
    assert text(page, "#score") == ""
