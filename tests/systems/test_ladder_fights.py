"""Dice Ladder: attacks, the pip track, Down and aid, and the points that change a hit."""

import pytest

from app.rules.refusal import Conflict, Forbidden, NotFound, Refusal
from app.systems.ladder.points import WOUNDS

GAME = "ladder"
FIST, GUN = "1", "2"
WEAPONS = {FIST: {"name": "Fist"}, GUN: {"name": "Gun", "rating": 2, "kind": "ranged", "range": 30}}
FIGHTER = {"weapons": WEAPONS, "skills": {"melee": 2, "ranged": 2, "medicine": 1}}


@pytest.fixture
def ada(game):
    return game.player("Ada", **FIGHTER)


@pytest.fixture
def bo(game):
    return game.player("Bo", **FIGHTER)


@pytest.fixture
def thug(game):
    return game.npc("Thug", **FIGHTER)


def hurt(player, pips):
    return player.game.gm.do("character.harm", character=player.character, amount=pips)


def dice(player, test, **fields):
    return len(player.preview("check", character=player.character, test=test, **fields).dice)


def points_spent(player):
    return player.seat.tally.get("points_spent", 0)


@pytest.mark.parametrize(("melee", "target"), [(0, 4), (2, 8), (4, 12)])
def test_melee_targets_the_size_of_the_defenders_melee_die(game, gm, thug, melee, target):
    defender = game.npc("Defender", skills={"melee": melee})
    for total, hits in ((target - 1, False), (target, True)):
        faces = [total // 2 + 1, total - total // 2 - 1] if total > 3 else [1, 2]
        assert gm.do("attack", character=thug, target=defender, weapon=FIST, faces=faces).outcome["success"] == hits


def test_ranged_always_targets_six(game, gm, thug):
    master = game.npc("Master", skills={"melee": 4}, attributes={"reflexes": 4})
    assert gm.do("attack", character=thug, target=master, weapon=GUN, faces=[3, 3]).outcome["success"]
    assert not gm.do("attack", character=thug, target=master, weapon=GUN, faces=[3, 2]).outcome["success"]


def test_cover_is_a_disadvantage_against_shots_only(ada, thug):
    assert ada.act("attack", target=thug, weapon=GUN, cover=True, faces=[8, 3, 2]).rolls[0].total == 5
    with pytest.raises(NotFound):
        ada.act("attack", target=thug, weapon=FIST, cover=True)


@pytest.mark.parametrize("tier", [1, 2, 3])
@pytest.mark.parametrize(("weapon", "rating", "target"), [(FIST, 1, 4), (GUN, 2, 6)])
def test_damage_is_the_tier_times_the_weapons_rating(game, gm, thug, tier, weapon, rating, target):
    victim, total = game.npc("Victim"), target + 3 * (tier - 1)
    gm.do("attack", character=thug, target=victim, weapon=weapon, faces=[total // 2 + 1, total - total // 2 - 1])
    assert game.sheet(victim).pips == tier * rating


def test_a_player_is_not_told_an_npcs_melee_die(gm, ada, thug):
    mine, gms = (who.preview("attack", character=ada.character, target=thug, weapon=FIST) for who in (ada, gm))
    assert (mine.chance, mine.odds["Against d8"]) == (None, gms.chance)
    assert ada.act("attack", target=thug, weapon=FIST, faces=[1, 2]).text.startswith("Ada attacks Thug with Fist\n")
    assert ada.offers()[0][1].preview.chance is None


@pytest.mark.parametrize(("pips", "physical", "other"), [(2, 2, 2), (3, 3, 2), (6, 3, 2), (7, 3, 3), (11, 3, 3)])
def test_three_pips_hinder_physical_actions_and_seven_everything_and_they_never_stack(ada, pips, physical, other):
    hurt(ada, pips)
    assert [dice(ada, test) for test in ("melee", "might", "medicine", "wits")] == [physical, physical, other, other]


def test_other_disadvantage_adds_to_the_wound_penalty(ada):
    hurt(ada, 7)
    assert (dice(ada, "melee", disadvantage=1), dice(ada, "melee", advantage=1)) == (4, 2)


def test_twelve_pips_is_down_and_dying_however_mighty_the_character(game, ada, thug):
    game.fill_in(ada.character, attributes={"might": 7})
    assert "is down" in hurt(ada, 20).text
    assert (game.sheet(ada).pips, game.sheet(ada).dying) == (12, True)
    with pytest.raises(Refusal, match="out of action"):
        ada.act("attack", target=thug, weapon=GUN)


def test_aid_at_six_stabilises_and_can_be_tried_until_it_works(game, ada, bo):
    hurt(bo, 12)
    ada.act("aid", target=bo.character, faces=[2, 3])
    assert game.sheet(bo).dying
    ada.act("aid", target=bo.character, faces=[6, 6])
    assert (game.sheet(bo).dying, game.sheet(bo).pips) == (False, 12)


def test_retrying_aid_for_somebody_who_has_since_been_stabilised_erases_no_pips(game, gm, ada, bo, thug):
    hurt(bo, 12)
    ada.act("aid", target=bo.character, faces=[2, 3])
    gm.do("aid", character=thug, target=bo.character, faces=[3, 3])
    ada.answer("retry", faces=[6, 6])
    assert game.sheet(bo).pips == 12


def test_treatment_erases_pips_equal_to_its_tier_once_per_patient_per_scene(game, gm, ada, bo):
    hurt(bo, 8)
    ada.act("aid", target=bo.character, faces=[4, 5])
    assert game.sheet(bo).pips == 6
    with pytest.raises(Refusal, match="already been treated"):
        bo.act("aid", target=bo.character)
    gm.do("clock.start", clock="scene")
    ada.act("aid", target=bo.character, faces=[6, 6])
    assert game.sheet(bo).pips == 3


@pytest.mark.parametrize(("field", "value"), [("stable", True), ("treated", False), ("helpers", [])])
def test_only_the_gm_can_stabilise_allow_another_treatment_or_call_off_help_by_hand(game, ada, bo, field, value):
    game.fill_in(ada.character, pips=12, treated=True, helpers=[bo.character])
    with pytest.raises(Forbidden):
        ada.act("character.edit", field=f"sheet.{field}", value=value)
    game.fill_in(ada.character, **{field: value})
    assert getattr(game.sheet(ada), field) == value


def test_somebody_who_goes_down_again_is_dying_again(game, ada, bo):
    hurt(bo, 12)
    for _ in ("stabilise", "treat"):
        ada.act("aid", target=bo.character, faces=[3, 3])
    hurt(bo, 1)
    assert game.sheet(bo).dying


def test_a_hit_that_a_point_could_change_waits_for_the_target_or_the_gm(game, gm, ada, bo):
    ada.act("attack", target=bo.character, weapon=GUN, faces=[3, 3])
    assert (game.sheet(bo).pips, ada.offered(), bo.offered()) == (0, ["maximise"], ["take", "avoid"])
    gm.answer("take")
    assert (game.sheet(bo).pips, gm.offered()) == (2, [])


def test_a_hit_that_nothing_could_change_lands_at_once(game, ada, thug):
    ada.act("attack", target=thug, weapon=GUN, faces=[6, 6])
    assert (game.sheet(thug).pips, ada.offered()) == (6, [])


def test_a_point_deals_three_times_the_rating(game, ada, thug):
    ada.act("attack", target=thug, weapon=GUN, faces=[3, 3])
    ada.answer("maximise")
    assert (game.sheet(thug).pips, points_spent(ada)) == (6, 1)


def test_a_point_avoids_a_hit_even_one_at_maximum_damage(game, ada, bo):
    ada.act("attack", target=bo.character, weapon=GUN, faces=[3, 3])
    ada.answer("maximise")
    bo.answer("avoid")
    assert (game.sheet(bo).pips, points_spent(ada), points_spent(bo)) == (0, 1, 1)


def test_a_missed_attack_can_be_retried_and_then_maximised(game, ada, thug):
    ada.act("attack", target=thug, weapon=GUN, faces=[1, 2])
    ada.answer("retry", faces=[3, 3])
    ada.answer("maximise")
    assert (game.sheet(thug).pips, points_spent(ada)) == (6, 2)


def test_the_last_point_cannot_be_spent_twice(game, gm, ada, thug):
    ada.act("points.adjust", amount=-2)
    first, second = (
        gm.do("attack", character=thug, target=ada.character, weapon=GUN, faces=[3, 3]).entries[0].id for _ in range(2)
    )
    ada.act("card.answer", card=first, offer="avoid")
    for who in (ada, gm):
        with pytest.raises(Conflict):
            who.do("card.answer", card=second, offer="avoid", character=ada.character)
    assert (points_spent(ada), ada.offered()) == (3, ["take"])


def test_a_point_shakes_off_a_named_condition(game, gm, ada):
    gm.do("character.condition", character=ada.character, name="Stunned")
    ada.act("shake_off", condition="Stunned")
    assert (game.state.character(ada.character).conditions, points_spent(ada)) == ({}, 1)


def test_nothing_is_shaken_off_without_a_point(ada):
    hurt(ada, 3)
    ada.act("points.adjust", amount=-3)
    with pytest.raises(Conflict, match="no Hero Points left"):
        ada.act("shake_off", condition=WOUNDS)


@pytest.mark.parametrize("on_own_turn", [False, True])
def test_a_point_shakes_off_the_wound_penalty_until_the_end_of_your_next_turn(gm, ada, thug, on_own_turn):
    def turn(character):
        gm.do("turn.take", character=character)
        gm.do("turn.next")

    hurt(ada, 7)
    gm.do("fight.start")
    gm.do("turn.take", character=ada.character if on_own_turn else thug)
    ada.act("shake_off", condition=WOUNDS)
    gm.do("turn.next")
    turn(thug)
    assert dice(ada, "melee") == 2
    turn(ada.character)
    assert dice(ada, "melee") == 3


def test_attacking_helping_and_aid_each_tick_off_the_action_of_a_turn(game, gm, ada, bo, thug):
    hurt(bo, 1)
    gm.do("fight.start")
    ada.act("aid", target=bo.character)
    bo.act("help", target=ada.character)
    gm.do("attack", character=thug, target=ada.character, weapon=GUN)
    assert [place.spent for place in game.state.fight.combatants.values()] == [{"Action": True}] * 3
    assert game.state.system.turn_parts == ("Move 7 m", "Action", "Bonus Action")


def test_undoing_an_attack_takes_back_the_damage_the_knock_out_and_the_point_together(game, gm, ada, bo):
    hurt(bo, 6)
    before = game.state.records
    entry = ada.act("attack", target=bo.character, weapon=GUN, faces=[3, 3]).entries[0].id
    ada.answer("maximise")
    assert "is down" in bo.answer("take").text
    with pytest.raises(NotFound):
        ada.do("undo", entry=entry)
    gm.do("undo", entry=entry)
    assert game.state.records == before
    assert all(line.undone for line in bo.log()[-1].lines)
