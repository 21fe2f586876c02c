"""S.P.A.C.E.: contests, attacks, wounds and healing."""

import pytest

from app.rules.refusal import Forbidden, NotFound, Refusal
from app.table.records import Exchange

GAME = "space"
STATS = {"stem": 3, "presence": 1, "athletics": 2, "culture": 2, "extra": 2}
TAKES_A_LICKING = {"1": {"name": "Takes a Licking", "kind": "first_wound"}}


@pytest.fixture
def ada(game):
    return game.player("Ada", stats=STATS, specializations={"1": {"name": "Dodging"}})


@pytest.fixture
def bo(game):
    return game.player("Bo", stats=STATS)


@pytest.fixture
def thug(game):
    return game.npc("Thug", stats={"athletics": 2})


def wounds(game, who):
    return len(game.sheet(who).wounds)


def wound(player, amount):
    return player.game.gm.do("character.harm", character=player.character, amount=amount)


def defence_dice(gm, attacker, defender, **fields):
    card = gm.do("attack", character=attacker, target=defender.character).entries[0].id
    answer = {"card": card, "offer": "defend", "character": defender.character, "fields": fields}
    return len(defender.preview("card.answer", **answer).dice)


def test_in_a_contest_both_choose_a_stat_before_either_rolls_and_the_most_successes_win(game, ada, bo):
    ada.act("contest", target=bo.character, test="presence", faces=[])
    result = bo.answer("defend", test="stem", faces=[6, 4, 5, 2])
    assert [len(roll.dice) for roll in result.rolls] == [1, 3]
    assert result.text.endswith("Bo wins.")
    assert wounds(game, ada) == wounds(game, bo) == 0


def test_a_tied_contest_is_rerolled_until_it_is_decided_with_every_round_shown(ada, bo):
    ada.act("contest", target=bo.character, test="presence")
    result = bo.answer("defend", faces=[2, 2, 4, 4, 1, 3, 6, 2])
    assert len(result.rolls) == 8
    assert result.text.endswith("Ada wins.")


def test_an_attacker_who_wins_deals_one_wound_whatever_the_margin(game, gm, ada, thug):
    gm.do("attack", character=thug, target=ada.character)
    ada.answer("defend", faces=[6, 6, 1, 1])
    assert wounds(game, ada) == 1


def test_a_losing_attacker_takes_no_wound(game, gm, ada, thug):
    ada.act("attack", target=thug, test="presence")
    gm.answer("defend", test="athletics", faces=[2, 6, 6])
    assert wounds(game, ada) == wounds(game, thug) == 0


def test_a_tied_attack_is_rerolled_once(game, ada, bo):
    ada.act("attack", target=bo.character, test="presence")
    bo.answer("defend", faces=[4, 4, 4, 2])
    assert wounds(game, bo) == 1


def test_a_second_tie_leaves_the_defender_unwounded(game, ada, bo):
    ada.act("attack", target=bo.character, test="presence")
    assert "A second tie" in bo.answer("defend", faces=[4, 4, 2, 2]).text
    assert wounds(game, bo) == 0


def test_tied_attacks_reroll_until_decided_as_an_option(game, ada, bo):
    game.set_option("attacks_until_decided", True)
    ada.act("attack", target=bo.character, test="presence")
    bo.answer("defend", faces=[4, 4, 2, 2, 5, 3])
    assert wounds(game, bo) == 1


def test_each_wound_takes_a_die_off_defence_after_bonuses(gm, ada, thug):
    wound(ada, 1)
    assert defence_dice(gm, thug, ada, test="stem") == 2
    wound(ada, 1)
    assert defence_dice(gm, thug, ada, test="stem") == 1
    assert defence_dice(gm, thug, ada, test="athletics", specializations=["1"]) == 1
    assert defence_dice(gm, thug, ada, test="presence", specializations=["1"]) == 0


def test_wounds_take_nothing_off_attacks_checks_or_contests(gm, ada, thug):
    wound(ada, 2)
    assert len(ada.preview("attack", character=ada.character, target=thug, test="stem").dice) == 3
    assert len(ada.preview("check", character=ada.character, test="stem").dice) == 3
    gm.do("contest", character=thug, target=ada.character, test="stem")
    assert len(ada.offers()[0][1].preview.dice) == 3


def test_a_defender_with_no_dice_has_no_successes(game, gm, ada, thug):
    wound(ada, 2)
    gm.do("attack", character=thug, target=ada.character)
    ada.answer("defend", faces=[4, 2])
    assert wounds(game, ada) == 3


def test_the_wounded_keep_one_die_as_an_option(game, gm, ada, thug):
    game.set_option("at_least_one_die", True)
    wound(ada, 2)
    assert defence_dice(gm, thug, ada, test="presence") == 1


def test_three_wounds_put_a_character_out_and_there_is_no_fourth(game, gm, ada, thug):
    assert "is out" in wound(ada, 5).text
    assert wounds(game, ada) == 3
    with pytest.raises(Refusal, match="out of action"):
        ada.act("attack", target=thug)
    with pytest.raises(NotFound):
        gm.do("attack", character=thug, target=ada.character)


def test_a_mook_who_is_put_out_does_not_have_to_defend_against_a_second_attack(game, gm, ada, bo):
    mook = game.npc("Mook", wound_limit=1)
    for player in (ada, bo):
        player.act("attack", target=mook, test="presence")
    assert "is out" in gm.answer("defend", faces=[6, 2]).text
    assert gm.offered() == []


def test_an_attack_with_nobody_to_aim_at_says_so(ada):
    with pytest.raises(Refusal, match="nobody else here"):
        ada.act("attack")


def test_the_first_wound_of_a_scene_costs_no_die_until_that_scene_ends_with_takes_a_licking(game, gm, ada, thug):
    game.fill_in(ada.character, quirks=TAKES_A_LICKING)
    wound(ada, 1)
    assert (wounds(game, ada), defence_dice(gm, thug, ada, test="stem")) == (1, 3)
    gm.do("clock.start", clock="scene")
    assert defence_dice(gm, thug, ada, test="stem") == 2
    wound(ada, 1)
    assert defence_dice(gm, thug, ada, test="stem") == 2


def test_takes_a_licking_does_nothing_for_a_second_wound(game, gm, ada, thug):
    game.fill_in(ada.character, quirks=TAKES_A_LICKING)
    wound(ada, 2)
    assert defence_dice(gm, thug, ada, test="stem") == 2


def test_only_the_gm_reads_an_antagonists_final_wound_and_only_when_it_lands(game, gm, ada):
    boss = game.npc("Boss", final_wound="The reactor goes.")
    assert "reactor" not in gm.do("character.harm", character=boss, amount=2).text
    assert "Final wound: The reactor goes." in gm.do("character.harm", character=boss, amount=1).text
    assert [entry.text for entry in ada.log()[-2:]] == ["Boss is badly hurt.", "Boss is out."]


def test_odds_against_an_npc_are_given_for_each_pool_that_it_might_have(gm, ada, thug):
    mine = ada.preview("attack", character=ada.character, target=thug)
    assert mine.chance is None
    assert mine.odds["Against 2 dice"] == gm.preview("attack", character=ada.character, target=thug).chance
    gm.do("attack", character=thug, target=ada.character)
    assert ada.offers()[0][1].preview.chance is None


@pytest.mark.parametrize("taken", [1, 2, 3])
def test_healing_is_as_difficult_as_the_patient_has_wounds_and_removes_one(game, gm, ada, bo, taken):
    wound(bo, taken)
    ada.act("heal", target=bo.character, faces=[4] * (taken - 1) + [2] * (4 - taken))
    assert wounds(game, bo) == taken
    gm.do("wound.reopen", character=bo.character)
    ada.act("heal", target=bo.character, faces=[4] * taken + [2] * (3 - taken))
    assert wounds(game, bo) == taken - 1


def test_each_wound_gets_one_attempt_a_scene_whoever_makes_it(game, gm, ada, bo, thug):
    wound(bo, 1)
    ada.act("heal", target=bo.character, test="presence", faces=[2])
    with pytest.raises(Refusal, match="has tried that wound"):
        gm.do("heal", character=thug, target=bo.character)
    with pytest.raises(Forbidden):
        bo.act("wound.reopen")
    gm.do("clock.start", clock="scene")
    ada.act("heal", target=bo.character, test="presence", faces=[4])
    assert wounds(game, bo) == 0


def test_healing_a_wound_opens_the_next(game, ada, bo):
    wound(bo, 1)
    ada.act("heal", target=bo.character, faces=[2, 2, 2])
    wound(bo, 1)
    for _ in range(2):
        ada.act("heal", target=bo.character, faces=[4, 4, 2])
    assert wounds(game, bo) == 0


def test_nobody_heals_themselves(ada):
    wound(ada, 1)
    with pytest.raises(NotFound):
        ada.act("heal", target=ada.character)


def test_healing_an_npc_does_not_count_out_its_wounds(gm, ada, thug):
    gm.do("character.harm", character=thug, amount=2)
    assert ada.preview("heal", character=ada.character, target=thug).chance is None
    assert ada.act("heal", target=thug, faces=[4, 2, 2]).text == "Ada tends Thug with STEM\nSTEM 3\nFailure"


def test_wounds_last_between_sessions_until_a_rest(game, gm, ada):
    wound(ada, 2)
    gm.do("clock.start", clock="adventure")
    assert wounds(game, ada) == 2
    gm.do("rest")
    assert wounds(game, ada) == 0


def test_exchanges_are_counted_until_the_scene_ends(game, gm, ada, bo):
    for kind in ("attack", "contest"):
        ada.act(kind, target=bo.character)
        bo.answer("defend")
    assert len(game.state.all(Exchange)) == 2
    gm.do("clock.start", clock="scene")
    assert not game.state.all(Exchange)


def test_undoing_an_attack_takes_back_the_wound_the_knock_out_and_the_quirks_use(game, gm, ada, thug):
    wound(ada, 2)
    game.fill_in(ada.character, quirks=TAKES_A_LICKING)
    before = game.state.records
    entry = gm.do("attack", character=thug, target=ada.character).entries[0].id
    assert "is out" in ada.answer("defend", faces=[6, 6]).text
    gm.do("undo", entry=entry)
    assert game.state.records == before
    assert all(line.undone for line in ada.log()[-1].lines)
