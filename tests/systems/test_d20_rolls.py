"""d20 Basics: tests, contests, Luck, Edges and the builder."""

import pytest

from app.rules.refusal import Conflict, Forbidden, Refusal
from app.systems.d20.sheet import EDGES, SKILLS_OF

GAME = "d20"


@pytest.fixture
def ada(game):
    return game.player("Ada", stats={"vigor": 8}, skills={"athletics": 2})


@pytest.fixture
def bo(game):
    return game.player("Bo")


def bonus(player, test):
    return player.act("check", test=test, faces=[10]).rolls[0].total - 10


def define(gm, edge, **rule):
    gm.do("campaign.add_item", field="options.edge_rules", item={"edge": edge, **rule})


def take_edge(player, name, **edge):
    return player.act("character.add_item", field="sheet.edges", item={"name": name, **edge})


def test_a_stats_modifier_runs_from_minus_five_at_0_to_plus_five_at_10(game, bo):
    for rating in range(11):
        game.fill_in(bo.character, stats={"smarts": rating})
        assert bonus(bo, "smarts") == rating - 5


@pytest.mark.parametrize(
    ("field", "value"), [("stats.vigor", 11), ("stats.vigor", -1), ("skills.lore", 6), ("skills.x", 1)]
)
def test_stats_stop_at_ten_and_skills_at_five(bo, field, value):
    with pytest.raises(Refusal):
        bo.act("character.edit", field=f"sheet.{field}", value=value)


def test_each_stat_has_its_four_skills(game, bo):
    game.fill_in(bo.character, stats={"vigor": 6, "agility": 7, "smarts": 8, "presence": 9})
    skills = (
        "athletics bully close_combat survival acrobatics ranged_combat stealth thievery "
        "lore perception heal tinker charm primal entertain disguise"
    )
    assert [bonus(bo, skill) for skill in skills.split()] == [1] * 4 + [2] * 4 + [3] * 4 + [4] * 4
    assert sum(map(len, SKILLS_OF.values())) == 16


def test_a_test_is_a_d20_plus_stat_skill_and_other_modifiers(ada):
    assert (bonus(ada, "vigor"), bonus(ada, "athletics")) == (3, 5)
    assert ada.act("check", test="athletics", modifier="−2", faces=[10]).rolls[0].total == 13


def test_meeting_the_difficulty_succeeds_and_it_is_fifteen_unless_set(ada):
    assert [ada.act("check", test="athletics", faces=[face]).outcome["success"] for face in (9, 10)] == [False, True]


def test_a_natural_twenty_is_a_triumph_and_always_succeeds(bo):
    outcome = bo.act("check", test="lore", difficulty=40, faces=[20]).outcome
    assert outcome == {"success": True, "triumph": True, "blunder": False}


def test_a_natural_one_is_a_blunder_and_always_fails(ada):
    outcome = ada.act("check", test="athletics", difficulty=2, faces=[1]).outcome
    assert outcome == {"success": False, "triumph": False, "blunder": True}


def test_a_total_of_twenty_is_no_triumph(ada):
    assert not ada.act("check", test="athletics", faces=[15]).outcome["triumph"]


def test_advantage_keeps_the_higher_of_two_and_disadvantage_the_lower(bo):
    assert bo.act("check", test="lore", advantage=True, faces=[1, 20]).outcome["triumph"]
    assert bo.act("check", test="lore", disadvantage=True, faces=[1, 20]).outcome["blunder"]


def test_advantage_and_disadvantage_cancel(bo):
    assert bo.act("check", test="lore", advantage=True, disadvantage=True, faces=[7]).rolls[0].total == 7


def test_a_temporary_change_carries_into_rolls_and_stays_within_0_to_10(ada):
    for change, expected in ((1, 6), (5, 7), (-10, -3)):
        ada.act("character.edit", field="sheet.temporary.vigor", value=change)
        assert bonus(ada, "athletics") == expected


def contest(ada, bo, faces):
    ada.act("contest", target=bo.character, test="athletics", faces=[])
    return bo.answer("oppose", faces=faces)


def test_the_higher_total_wins_a_contest(ada, bo):
    assert contest(ada, bo, [10, 14]).text.endswith("Ada wins.")
    assert contest(ada, bo, [10, 16]).text.endswith("Bo wins.")


def test_a_tied_contest_is_rerolled_until_somebody_wins(ada, bo):
    assert len(contest(ada, bo, [10, 15, 2, 7, 3, 9]).rolls) == 6


def test_in_a_contest_a_triumph_beats_and_a_blunder_loses_to_any_other_roll(ada, bo):
    assert contest(ada, bo, [19, 20]).text.endswith("Bo wins with a Triumph.")
    assert contest(ada, bo, [1, 2]).text.endswith("Bo wins on a Blunder.")
    assert contest(ada, bo, [20, 20]).outcome["success"]


def test_the_other_side_chooses_what_to_oppose_with_and_stealth_suggests_perception(game, ada, bo):
    game.fill_in(bo.character, skills={"primal": 4})
    ada.act("contest", target=bo.character, test="stealth")
    assert bo.offers()[0][1].label == "Oppose with Perception"
    assert bo.answer("oppose", test="primal", faces=[10, 7]).text.endswith("Bo wins.")


def test_the_loser_of_a_contest_may_spend_luck_on_either_roll_and_then_so_may_the_other(ada, bo):
    contest(ada, bo, [10, 12])
    assert (ada.offered(), bo.offered()) == ([], ["luck:mine", "luck:theirs"])
    assert bo.answer("luck:theirs", faces=[4]).text.endswith("Bo wins.")
    assert ada.answer("luck:mine", faces=[18]).text.endswith("Ada wins.")
    assert bo.offered() == ["luck:mine"]


def test_a_contest_does_not_tell_a_player_an_npcs_bonus_beforehand(game, gm, ada):
    ogre = game.npc("Ogre", stats={"vigor": 8})
    mine, gms = (who.preview("contest", character=ada.character, target=ogre) for who in (ada, gm))
    assert (mine.chance, mine.reasons, mine.odds["Against +3"]) == (None, ["Vigor +3", "Athletics +2"], gms.chance)


@pytest.mark.parametrize(("second", "success"), [(16, True), (2, False)])
def test_luck_rerolls_once_keeps_the_better_and_shows_both(game, bo, second, success):
    bo.act("check", test="lore", faces=[8])
    result = bo.answer("luck:test", faces=[second])
    assert ([roll.total for roll in result.rolls], result.outcome["success"]) == ([8, second], success)
    assert f"stands: {max(8, second)}" in result.text
    assert (game.sheet(bo).luck, bo.offered()) == (2, [])


def test_luck_rerolls_both_dice_of_a_roll_with_disadvantage(bo):
    bo.act("check", test="lore", disadvantage=True, faces=[3, 19])
    assert not bo.answer("luck:test", faces=[20, 5]).outcome["success"]


def test_an_offer_of_luck_shows_the_chance_of_what_it_could_gain(game, gm, ada, bo):
    def odds(player):
        return [(offer.preview.chance * 20, offer.preview.goal) for _, offer in player.offers()[-2:] if offer.preview]

    ada.act("check", test="athletics", faces=[3])
    assert odds(ada) == [(11, "to succeed")]
    ada.act("check", test="athletics", faces=[12])
    assert odds(ada) == [(1, "to Triumph")]
    contest(ada, bo, [10, 12])
    assert odds(bo) == [(5, "to take the lead"), (6, "to take the lead")]
    gm.do("attack", character=game.npc("Thug"), target=bo.character, weapon="1", faces=[15, 1])
    assert odds(bo) == [(9, "to miss")]


def test_an_offer_of_luck_gives_no_chance_against_a_hidden_number(game, gm, ada, bo):
    gm.do("check.ask", characters=[ada.character], test="lore", hidden_difficulty=True)
    ada.answer("roll", faces=[18])
    bo.act("attack", target=game.npc("Thug"), weapon="1", faces=[2])
    assert [offer.preview for _, offer in ada.offers() + bo.offers()] == [None, None]


def test_luck_is_only_for_a_roll_that_you_have_seen(bo):
    bo.act("check", test="lore", to="blind", faces=[2])
    assert bo.offered() == []


def test_npcs_have_no_luck_unless_they_are_given_some(game, gm):
    for luck_pool, offers in ((0, []), (1, ["luck:test"])):
        gm.do("check", character=game.npc("Rogue", luck_pool=luck_pool), test="lore", faces=[2])
        assert gm.offered() == offers


def test_the_last_point_of_luck_cannot_be_spent_twice(game, gm, bo):
    game.fill_in(bo.character, luck=1)
    own = bo.act("check", test="lore", faces=[2]).entries[0].id
    gm.do("attack", character=game.npc("Thug"), target=bo.character, weapon="1", faces=[15, 2])
    bo.answer("luck:amount")
    with pytest.raises(Conflict):
        bo.act("card.answer", card=own, offer="luck:test")
    assert game.sheet(bo).luck == 0


def test_luck_refills_with_an_adventure_and_not_with_a_session(game, gm, bo):
    game.fill_in(bo.character, luck=0)
    gm.do("clock.start", clock="session")
    assert game.sheet(bo).luck == 0
    gm.do("clock.start", clock="adventure")
    assert game.sheet(bo).luck == 3


def test_each_unspent_point_of_luck_becomes_a_hundred_wealth_once(game, gm, bo):
    game.fill_in(bo.character, luck=2)
    assert "Bo turns 2 Luck into 200 Wealth." in gm.preview("clock.end", clock="adventure").reasons
    gm.do("clock.end", clock="adventure")
    gm.do("clock.start", clock="adventure")
    assert (game.sheet(bo).wealth, game.sheet(bo).luck) == (1200, 3)


def test_a_player_cannot_have_more_luck_than_their_pool_or_enlarge_it(bo):
    with pytest.raises(Refusal, match="holds 3"):
        bo.act("character.edit", field="sheet.luck", value=4)
    with pytest.raises(Forbidden):
        bo.act("character.edit", field="sheet.luck_pool", value=4)


def test_the_twenty_nine_edges_do_nothing_until_the_gm_says_what(game, ada):
    def shown():
        character = game.state.character(ada.character)
        return game.state.system.sections(character, game.state.setting(character), False)

    before = shown()
    for name in EDGES:
        take_edge(ada, name)
    after = shown()
    assert len(game.sheet(ada).edges) == 29
    assert [name for name in before if before[name] != after[name]] == ["edges"]


def test_an_edge_can_be_taken_twice_as_a_second_rank_and_no_more(ada):
    take_edge(ada, "Brawler", rank=2)
    for edge in ({"name": "Brawler"}, {"name": "Status", "rank": 3}, {"name": "Flying"}):
        with pytest.raises(Refusal):
            take_edge(ada, **edge)


def test_an_edges_requirements_stop_a_player_but_not_the_gm(gm, ada, bo):
    define(gm, "RAGE!", stat="vigor", least_stat=7, skill="athletics", least_skill=2)
    take_edge(ada, "RAGE!")
    with pytest.raises(Refusal, match="needs Vigor 7 and Athletics 2"):
        take_edge(bo, "RAGE!")
    gm.do("character.add_item", character=bo.character, field="sheet.edges", item={"name": "RAGE!"})


def test_an_edges_modifier_counts_for_each_rank(gm, bo):
    define(gm, "Linguist", modifies="lore", modifier=2)
    take_edge(bo, "Linguist", rank=2)
    assert (bonus(bo, "lore"), bonus(bo, "heal")) == (4, 0)


def test_a_new_character_starts_with_the_campaigns_luck_and_wealth(game, bo):
    game.set_option("luck", 5)
    game.set_option("wealth", 20)
    sheets = game.sheet(bo), game.sheet(game.player("Cy"))
    assert [(sheet.luck, sheet.wealth) for sheet in sheets] == [(3, 1000), (5, 20)]


@pytest.mark.parametrize(
    ("sheet", "problem"),
    [
        ({"stats": {"vigor": 10, "agility": 6}}, "26 of 25 stat points"),
        ({"stats": {"vigor": 4, "agility": 4}}, "2 under 5, of 1 allowed"),
        ({"skills": {"lore": 5, "heal": 4, "charm": 3, "bully": 3, "tinker": 2, "primal": 1}}, "21 of 20 skill points"),
        ({"skills": {"lore": 5, "heal": 5}}, "2 at Master, of 1 allowed"),
        ({"edges": {name: {"name": name, "rank": 2} for name in EDGES[:3]}}, "6 of 5 Edges"),
    ],
)
def test_the_builder_holds_a_player_to_the_budget(game, bo, sheet, problem):
    bo.act("character.build")
    game.fill_in(bo.character, **sheet)
    with pytest.raises(Refusal, match=problem):
        bo.act("character.finish")
