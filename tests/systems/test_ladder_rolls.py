"""Dice Ladder: checks, tiers, Advantage, Help, Aptitude, group checks and the campaign's lists."""

import pytest

from app.rules.refusal import Conflict, Forbidden, NotFound, Refusal
from app.systems.ladder.points import points

GAME = "ladder"


@pytest.fixture
def ada(game):
    return game.player("Ada", skills={"piloting": 4, "stealth": 1, "athletics": 1}, attributes={"wits": 3})


@pytest.fixture
def bo(game):
    return game.player("Bo", skills={"athletics": 1})


def pool(player, test, **fields):
    return list(player.preview("check", character=player.character, test=test, **fields).dice)


def points_of(player):
    state = player.game.state
    return points(state.setting(state.character(player.character)))


@pytest.mark.parametrize(("rank", "die"), [(0, 4), (1, 6), (2, 8), (3, 10), (4, 12)])
def test_each_rank_of_a_skill_or_an_attribute_rolls_two_bigger_dice(game, bo, rank, die):
    game.fill_in(bo.character, skills={"command": rank}, attributes={"charm": rank})
    assert pool(bo, "command") == pool(bo, "charm") == [die, die]


def test_an_untrained_skill_rolls_2d4_however_good_its_attribute(ada):
    assert pool(ada, "engineering") == [4, 4]


def test_above_superhuman_each_step_adds_a_d12_and_the_highest_two_are_kept(game, bo):
    game.fill_in(bo.character, attributes={"might": 6})
    assert pool(bo, "might") == [12] * 4
    assert bo.act("check", test="might", faces=[3, 12, 1, 9]).rolls[0].kept == (12, 9)


def test_below_poor_each_step_adds_a_d4_and_the_lowest_two_are_kept(game, bo):
    game.fill_in(bo.character, attributes={"might": -1})
    assert bo.act("check", test="might", faces=[4, 3, 1]).rolls[0].kept == (3, 1)
    assert pool(bo, "might", advantage=1) == [4, 4]


@pytest.mark.parametrize(("total", "tier"), [(5, 0), (6, 1), (8, 1), (9, 2), (11, 2), (12, 3), (14, 3), (23, 3)])
def test_six_succeeds_and_every_three_more_is_a_tier_up_to_three(ada, total, tier):
    outcome = ada.act("check", test="piloting", faces=[total // 2, total - total // 2]).outcome
    assert (outcome["success"], outcome["tier"]) == (tier > 0, tier)


def test_tiers_count_from_the_target(ada):
    tiers = [ada.act("check", test="piloting", difficulty=10, faces=[6, n]).outcome["tier"] for n in (3, 4, 6, 7)]
    assert tiers == [0, 1, 1, 2]


def test_tiers_have_no_cap_as_an_option(game, ada):
    game.set_option("tiers_uncapped", True)
    assert ada.act("check", test="piloting", faces=[12, 12]).outcome["tier"] == 7


@pytest.mark.parametrize(("faces", "fumble"), [([1, 1], True), ([2, 2], True), ([1, 2], False), ([3, 3], False)])
def test_double_ones_and_double_twos_fumble(gm, faces, fumble):
    assert gm.do("check.quick", faces=faces).outcome["fumble"] == fumble


def test_a_fumble_fails_even_against_four(gm):
    assert not gm.do("check.quick", target=4, faces=[2, 2]).outcome["success"]
    assert gm.do("check.quick", target=4, faces=[1, 3]).outcome["success"]


def test_only_the_kept_dice_can_fumble(gm):
    assert not gm.do("check.quick", advantage=1, faces=[1, 1, 6]).outcome["fumble"]
    assert gm.do("check.quick", disadvantage=1, faces=[2, 6, 2]).outcome["fumble"]


def test_advantage_adds_dice_of_the_same_size_and_keeps_the_best_two(ada):
    (roll,) = ada.act("check", test="stealth", advantage=2, faces=[2, 5, 1, 6]).rolls
    assert ([die.sides for die in roll.dice], roll.total) == ([6] * 4, 11)


def test_advantage_and_disadvantage_cancel_one_for_one(ada):
    assert pool(ada, "stealth", advantage=2, disadvantage=2) == [6, 6]
    assert ada.act("check", test="stealth", advantage=1, disadvantage=2, faces=[6, 5, 1]).rolls[0].total == 6


def test_disadvantage_cancels_the_smallest_advantage_die_first(gm):
    assert gm.preview("check.quick", die=6, advantage=1, help=[12, 4], disadvantage=2).dice == (6, 6, 12)


def test_a_friends_help_adds_a_die_of_the_friends_size_to_the_next_roll_only(ada, bo):
    ada.act("help", target=bo.character)
    assert pool(bo, "piloting") == [4, 4, 12]
    assert bo.act("check", test="piloting", faces=[1, 3, 11]).rolls[0].total == 14
    assert pool(bo, "piloting") == [4, 4]


def test_a_friend_helps_once_and_not_from_the_floor(gm, ada, bo):
    ada.act("help", target=bo.character)
    with pytest.raises(Refusal, match="already helping"):
        ada.act("help", target=bo.character)
    gm.do("character.harm", character=ada.character, amount=12)
    assert pool(bo, "piloting") == [4, 4]


def test_help_that_is_declared_after_a_roll_waits_for_the_next_one_and_not_the_retry(ada, bo):
    bo.act("check", test="piloting", faces=[1, 2])
    ada.act("help", target=bo.character)
    bo.answer("retry", faces=[3, 3])
    assert pool(bo, "piloting") == [4, 4, 12]


def test_an_npcs_help_does_not_show_its_die_before_the_roll(game, gm, bo):
    gm.do("help", character=game.npc("Ace", skills={"piloting": 3}), target=bo.character)
    mine, gms = (who.preview("check", character=bo.character, test="piloting") for who in (bo, gm))
    assert (mine.dice, mine.chance, gms.dice) == ((4, 4), None, (4, 4, 10))
    assert mine.odds["Helped by d10"] == gms.chance


@pytest.mark.parametrize(
    ("skill", "attribute", "aptitude"), [(1, 2, True), (1, 1, False), (0, 4, False), (4, 6, False)]
)
def test_aptitude_needs_training_and_a_linked_attribute_with_a_bigger_die(game, bo, skill, attribute, aptitude):
    game.fill_in(bo.character, skills={"medicine": skill}, attributes={"wits": attribute})
    assert bo.act("check", test="medicine", faces=[3, 3]).outcome["aptitude"] == aptitude


def test_aptitude_marks_only_a_success_and_never_changes_the_odds(game, gm, bo):
    game.fill_in(bo.character, skills={"medicine": 1}, attributes={"wits": 4})
    assert bo.preview("check", character=bo.character, test="medicine").chance == gm.preview("check.quick").chance
    assert not bo.act("check", test="medicine", faces=[1, 2]).outcome["aptitude"]


def test_a_point_retries_a_failed_check_once_with_another_attribute_and_the_new_result_stands(ada):
    ada.act("check", test="wits", difficulty=10, faces=[4, 5])
    with pytest.raises(NotFound):
        ada.answer("retry", test="wits")
    assert ada.answer("retry", test="charm", faces=[1, 1]).outcome["fumble"]
    assert (points_of(ada), ada.offered()) == (2, [])


def test_the_retry_suggests_the_best_attribute_and_keeps_the_circumstances(ada):
    ada.act("check", test="stealth", advantage=1, faces=[1, 2, 1])
    ((_, offer),) = ada.offers()
    assert (offer.label, offer.preview.dice) == ("Spend a point: retry with Wits", (10, 10, 10))


def test_a_success_or_a_blind_roll_cannot_be_retried(ada):
    ada.act("check", test="stealth", faces=[3, 3])
    ada.act("check", test="stealth", to="blind", faces=[1, 2])
    assert ada.offered() == []


@pytest.mark.parametrize("target", [6, 14])
def test_against_a_hidden_target_the_retry_is_offered_whatever_the_result(gm, ada, target):
    gm.do("check.ask", test="stealth", difficulty=target, hidden_difficulty=True)
    assert ada.answer("roll", faces=[4, 4]).outcome is None
    assert [(offer.offer, offer.preview.chance) for _, offer in ada.offers()] == [("retry", None)]


def group_check(gm, faces, **fields):
    gm.do("check.group", test="athletics", **fields)
    for player, rolled in faces.items():
        player.answer("roll", faces=rolled)


def test_in_a_group_check_everyone_rolls_and_the_lowest_total_stands_when_the_gm_closes_it(gm, ada, bo):
    group_check(gm, {ada: [6, 6], bo: [2, 3]})
    assert "close" not in ada.offered()
    assert gm.answer("close").text.endswith("Bo's 5 stands: Failure")


def test_the_strong_carry_the_struggling_by_swapping_one_die_if_both_agree(gm, ada, bo):
    group_check(gm, {ada: [6, 5], bo: [1, 3]})
    ada.answer("swap")
    assert "the lowest is 4" in gm.offers()[0][1].label
    bo.answer(f"accept:{ada.character}")
    assert gm.answer("close").text.endswith("7 stands: Tier 1 success")


def test_a_swap_can_be_declined(gm, ada, bo):
    group_check(gm, {ada: [6, 5], bo: [1, 3]})
    bo.answer("swap", swap="Offer my 1 for Ada's 6")
    ada.answer(f"decline:{bo.character}")
    assert "Bo's 4 stands" in gm.answer("close").text


def test_each_character_is_in_at_most_one_swap(game, gm, ada, bo):
    cy = game.player("Cy")
    group_check(gm, {ada: [6, 5], bo: [1, 3], cy: [1, 2]})
    bo.answer("swap", swap="Offer my 1 for Ada's 6")
    cy.answer("swap", swap="Offer my 1 for Ada's 5")
    ada.answer(f"accept:{cy.character}")
    assert (ada.offered(), cy.offered(), bo.offered()) == ([], [], ["retry"])


def test_fumbles_are_judged_after_swaps(gm, ada, bo):
    for bos, swap, fumble in (([1, 1], "4 for Bo's 1", False), ([2, 5], "4 for Bo's 2", True)):
        group_check(gm, {ada: [2, 4], bo: bos})
        ada.answer("swap", swap=f"Offer my {swap}")
        bo.answer(f"accept:{ada.character}")
        assert gm.answer("close").outcome["fumble"] == fumble


def test_a_point_retries_a_failed_roll_in_a_group_and_withdraws_swaps_of_the_old_dice(gm, ada, bo):
    group_check(gm, {ada: [6, 5], bo: [1, 3]})
    assert "retry" not in ada.offered()
    ada.answer("swap")
    bo.answer("retry", faces=[4, 5])
    assert (points_of(bo), bo.offered()) == (2, ["swap"])
    assert gm.answer("close").outcome["tier"] == 2


def test_a_group_check_goes_on_without_a_member_who_is_deleted(game, gm, ada, bo):
    cy = game.player("Cy")
    group_check(gm, {ada: [6, 5], bo: [3, 3], cy: [1, 2]})
    cy.answer("swap")
    gm.do("character.delete", character=cy.character)
    assert gm.answer("close").outcome["success"]


def test_a_player_has_three_points_a_session_however_many_characters_they_play(gm, ada):
    second = ada.do("character.create", name="Understudy").reply["character"]
    ada.do("points.adjust", character=second, amount=-2)
    assert points_of(ada) == 1
    gm.do("clock.start", clock="scene")
    assert points_of(ada) == 1
    gm.do("clock.end", clock="session")
    assert points_of(ada) == 0
    gm.do("clock.start", clock="session")
    assert points_of(ada) == 3
    with pytest.raises(Conflict):
        ada.act("points.adjust", amount=1)


def test_npcs_have_no_points(game, gm):
    gm.do("check", character=game.npc("Thug"), test="melee", faces=[1, 2])
    assert gm.offered() == []


def test_the_points_can_be_renamed(game, gm):
    game.set_option("points_name", "Grit")
    assert "Unspent Grit are lost." in gm.preview("clock.end", clock="session").reasons


def test_a_campaign_can_add_attributes_and_skills(gm, bo):
    psi = gm.do("campaign.add_item", field="options.attributes", item={"name": "Psi"}).reply["item"]
    item = {"name": "Telepathy", "attribute": psi}
    telepathy = gm.do("campaign.add_item", field="options.skills", item=item).reply["item"]
    bo.act("character.edit", field=f"sheet.skills.{telepathy}", value=2)
    assert (pool(bo, psi), pool(bo, telepathy)) == ([6, 6], [8, 8])
    with pytest.raises(Forbidden):
        bo.do("campaign.remove_item", field=f"options.skills.{telepathy}")


@pytest.mark.parametrize("field", ["skills.melee", "skills.ranged", "attributes.wits"])
def test_the_attack_skills_and_any_linked_attribute_cannot_be_removed(gm, field):
    with pytest.raises(Refusal, match=r"Attacks need|another attribute first"):
        gm.do("campaign.remove_item", field=f"options.{field}")


@pytest.mark.parametrize(
    "sheet",
    [
        {"skills": {"melee": 4, "ranged": 4, "stealth": 1}},
        {"attributes": {"wits": 4, "charm": 2}},
        {"attributes": {"wits": -1}},
    ],
)
def test_the_builder_holds_a_player_to_the_steps_and_to_the_ladder(game, bo, sheet):
    bo.act("character.build")
    game.fill_in(bo.character, **sheet)
    with pytest.raises(Refusal, match="ask the GM to approve"):
        bo.act("character.finish")
