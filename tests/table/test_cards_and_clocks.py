"""Asking for rolls, answering cards, and the three clocks."""

from fractions import Fraction

import pytest

from app.rules.refusal import Conflict, Forbidden, NotFound


@pytest.fixture
def game(new_game):
    game = new_game("d20")
    game.ada, game.bo = game.player("Ada", luck=0), game.player("Bo", luck=0)
    return game


def test_the_gm_asks_all_and_can_answer_for_an_absent_player(game):
    game.gm.do("check.ask", test="stealth")
    game.ada.answer("roll", faces=[15])
    assert (game.ada.offered(), game.bo.offered()) == ([], ["roll"])
    assert not game.gm.answer("roll", faces=[14]).outcome["success"]
    assert not game.state.records["cards"]


def test_a_card_is_answered_once(game):
    game.gm.do("check.ask", test="stealth")
    card, _ = game.ada.offers()[0]
    game.gm.answer("roll", character=game.ada.character)
    with pytest.raises(Conflict):
        game.ada.act("card.answer", card=card, offer="roll")


def test_a_player_answers_neither_for_another_nor_at_an_easier_difficulty(game):
    game.gm.do("check.ask", test="stealth", difficulty=20)
    card, _ = game.ada.offers()[0]
    with pytest.raises(Forbidden):
        game.ada.do("card.answer", card=card, offer="roll", character=game.bo.character)
    with pytest.raises(Forbidden, match="difficulty"):
        game.ada.answer("roll", difficulty=2)


def test_a_card_can_be_answered_after_a_restart(game):
    game.gm.do("check.ask", test="stealth")
    game.state = game.reloaded()
    assert game.ada.answer("roll", faces=[20], advantage=False).outcome["triumph"]


def test_a_hidden_difficulty_shows_in_neither_the_odds_nor_the_result_until_revealed(game):
    game.gm.do("check.ask", characters=[game.ada.character], test="lore", difficulty=17, hidden_difficulty=True)
    assert (game.ada.offers()[0][1].preview.chance, game.gm.offers()[0][1].preview.chance) == (None, Fraction(1, 5))
    rolled = game.ada.answer("roll", faces=[18])
    assert (rolled.outcome, rolled.rolls[0].total) == (None, 18)
    assert "17" not in "".join(entry.text for entry in game.ada.log())
    game.gm.do("entry.reveal", entry=rolled.entries[0].id)
    assert game.bo.log()[-1].outcome["success"]


def test_a_secret_roll_is_for_the_roller_and_the_gm(game):
    entry = game.ada.act("check", test="lore", to="gm").entries[0].id
    assert [entry in [e.id for e in seat.log()] for seat in (game.ada, game.gm, game.bo)] == [True, True, False]


def test_a_blind_roll_is_hidden_from_the_roller_until_revealed(game):
    rolled = game.ada.act("check", test="lore", to="blind", faces=[9])
    assert (rolled.rolls, rolled.outcome, game.gm.log()[-1].rolls[0].total) == ([], None, 9)
    with pytest.raises(Forbidden):
        game.ada.do("entry.reveal", entry=rolled.entries[0].id)
    game.gm.do("entry.reveal", entry=rolled.entries[0].id)
    assert game.bo.log()[-1].rolls[0].total == 9


def test_a_card_that_a_player_cannot_see_is_like_one_that_is_not_there(game):
    card = game.gm.do("check.ask", characters=[game.ada.character], test="lore", to="gm").entries[0].id
    with pytest.raises(NotFound):
        game.bo.act("card.answer", card=card, offer="roll")


def clocks(game):
    return [(count.number, count.running) for count in game.state.campaign.clocks.values()]


def test_ending_a_larger_clock_ends_the_smaller_ones(game):
    game.gm.do("clock.end", clock="session")
    assert clocks(game) == [(1, False), (1, False), (1, True)]
    game.gm.do("clock.start", clock="scene")
    assert clocks(game) == [(1, True), (2, True), (1, True)]


def test_a_clock_shows_what_it_will_reset_before_it_does(game):
    game.fill_in(game.ada.character, luck=2)
    before = game.state
    preview = game.gm.preview("clock.end", clock="adventure").reasons
    assert game.state is before
    assert "Ada turns 2 Luck into 200 Wealth." in preview
    said = game.gm.do("clock.end", clock="adventure").text.splitlines()
    assert said == ["Scene 1 ends", "Session 1 ends", "Adventure 1 ends", *preview[3:]]
