"""The three turn orders."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.rules.refusal import Conflict, Forbidden, Refusal

ORDERS = ("sides", "ranked", "spotlight")


class Fight:
    """Ada and Bo against three NPCs, in Dice Ladder."""

    def __init__(self, game):
        self.game, self.gm, self.ada, self.bo = game, game.gm, game.player("Ada"), game.player("Bo")
        self.ids = {"Ada": self.ada.character, "Bo": self.bo.character} | {name: game.npc(name) for name in "XYZ"}

    def start(self, order="sides", faces=(6, 1), **fields):
        return self.gm.do("fight.start", turn_order=order, faces=faces, **{"characters": [*self.ids.values()]} | fields)

    def on(self, name, kind, **fields):
        return self.gm.do(kind, character=self.ids[name], **fields)

    @property
    def turn(self):
        return self.ada.fight().turn

    def run(self, turns):
        """Press Next through some turns, and say whose they were."""
        names = []
        for _ in range(turns):
            if not self.turn.current:
                self.gm.do("turn.next")
            names.append(self.turn.current_name)
            self.gm.do("turn.next")
        return " ".join(names)


@pytest.fixture
def fight(new_game):
    return Fight(new_game("ladder"))


def test_sides_alternate_and_the_leftovers_act_in_a_row(fight):
    fight.start()
    assert fight.run(5) == "Ada X Bo Y Z"


def test_the_winning_side_opens_every_round(fight):
    fight.start(faces=[2, 5])
    assert fight.run(10) == "X Ada Y Bo Z X Ada Y Bo Z"
    assert fight.turn.round == 3


def test_tied_sides_roll_again(fight):
    started = fight.start(faces=[4, 4, 3, 3, 1, 2])
    assert [roll.total for roll in started.rolls] == [4, 4, 3, 3, 1, 2]
    assert fight.turn.pick == "Foes"


def test_three_sides_cycle_in_the_order_they_rolled(fight):
    fight.start(faces=[6, 2])
    fight.on("Z", "combatant.side", side="Guards", faces=[6, 4])
    assert fight.run(5) == "Ada Z X Bo Y"


def test_a_seventh_side_is_refused(fight):
    fight.start()
    for name in ("Ada", "X", "Y", "Z"):
        fight.on(name, "combatant.side", side=f"Side of {name}")
    with pytest.raises(Refusal, match="6 sides"):
        fight.on("Bo", "combatant.side", side="One more")


def test_of_two_claims_on_one_slot_the_first_wins_and_the_other_is_told(fight):
    fight.start()
    fight.bo.act("turn.take")
    with pytest.raises(Conflict, match="Bo got there first"):
        fight.ada.act("turn.take")


def test_a_player_can_claim_neither_the_other_sides_slot_nor_a_second_turn(fight):
    fight.start()
    fight.run(1)
    with pytest.raises(Conflict, match="not your side's pick"):
        fight.bo.act("turn.take")
    fight.run(1)
    with pytest.raises(Conflict, match="has acted"):
        fight.ada.act("turn.take")


def test_a_player_cannot_end_somebody_elses_turn(fight):
    fight.start()
    fight.ada.act("turn.take")
    with pytest.raises(Forbidden):
        fight.bo.do("turn.next")


def test_the_gm_can_give_anybody_the_turn(fight):
    fight.start()
    fight.on("Z", "turn.take")
    assert fight.run(5) == "Z Ada X Bo Y"


def test_those_who_are_out_are_skipped(fight):
    fight.start()
    fight.on("X", "character.harm", amount=12)
    assert fight.run(5) == "Ada Y Bo Z Ada"


def test_the_round_ends_when_the_last_one_waiting_goes_down(fight):
    fight.start()
    fight.run(4)
    fight.on("Z", "character.harm", amount=12)
    assert (fight.turn.round, fight.turn.pick) == (2, "Party")


def test_an_arrival_has_not_yet_acted(fight):
    fight.start()
    fight.run(4)
    fight.gm.do("combatant.add", characters=[fight.game.player("Cy").character])
    assert fight.run(3) == "Cy Z Ada"


def test_a_hidden_combatant_takes_no_slot_until_it_is_revealed(fight):
    fight.on("X", "character.hide")
    fight.start()
    assert fight.run(4) == "Ada Y Bo Z"
    assert (fight.turn.round, fight.gm.fight().turn.due) == (2, {fight.ids["X"]: "X"})
    fight.on("X", "character.hide", hidden=False)
    assert fight.run(5) == "Ada X Bo Y Z"


def test_a_hidden_combatant_who_has_acted_does_not_act_again_when_revealed(fight):
    fight.on("X", "character.hide")
    fight.start()
    fight.on("X", "turn.take")
    fight.on("X", "character.hide", hidden=False)
    assert fight.run(5) == "Ada Y Bo Z Ada"


def test_a_side_that_is_all_hidden_rolls_when_it_is_first_seen(fight):
    for name in "XYZ":
        fight.on(name, "character.hide")
    fight.start(faces=[3])
    assert [side.name for side in fight.ada.fight().sides] == ["Party"]
    fight.on("X", "character.hide", hidden=False, faces=[5])
    assert fight.turn.pick == "Foes"


def test_initiative_for_all_names_no_hidden_npc_to_the_players(fight):
    fight.on("X", "character.edit", field="name", value="Assassin")
    fight.on("X", "character.hide")
    fight.start("ranked", faces=[1, 2, 3, 4, 20])
    assert "Assassin" in str(fight.gm.log())
    assert "Assassin" not in str([fight.ada.log(), fight.ada.fight()])


@pytest.mark.parametrize(("order", "faces"), [("sides", [6, 1]), ("ranked", [9, 7, 8, 6, 5])])
def test_back_steps_over_the_end_of_a_round(fight, order, faces):
    fight.start(order, faces)
    fight.run(5)
    assert fight.turn.round == 2
    fight.gm.do("turn.back")
    assert (fight.turn.round, fight.turn.current_name) == (1, "Z")
    assert fight.run(2) == "Z Ada"


def test_ranked_is_highest_first_with_ties_in_order_of_arrival(fight):
    fight.start("ranked", faces=[5, 12, 12, 19, 12])
    assert fight.run(6) == "Y Bo X Z Ada Y"


def test_removing_an_earlier_combatant_among_ties_leaves_the_turn_where_it_is(fight):
    fight.start("ranked", faces=[12] * 5)
    fight.run(1)
    fight.on("Ada", "combatant.remove")
    assert fight.run(2) == "Bo X"


def test_removing_whoever_is_acting_passes_the_turn_on(fight):
    fight.start("ranked", faces=[12] * 5)
    fight.on("Ada", "character.delete")
    assert fight.turn.current_name == "Bo"


def test_a_new_score_and_an_arrival_move_no_turn_and_count_nothing_down(fight):
    fight.start("ranked", faces=[9, 8, 7, 6, 5])
    fight.ada.act("character.harm", amount=3)
    fight.ada.act("shake_off", condition="(wounds)")
    before = fight.turn.beat, fight.game.sheet(fight.ada).shaken_off
    fight.bo.act("combatant.score", score=20)
    fight.gm.do("combatant.add", characters=[fight.game.npc("W")], faces=[15])
    assert (fight.turn.beat, fight.game.sheet(fight.ada).shaken_off) == before
    assert fight.run(6) == "Ada Bo W X Y Z"


@pytest.mark.parametrize("order", ORDERS)
def test_start_next_and_back_with_nobody_in_the_fight(fight, order):
    fight.start(order, faces=[], characters=[])
    for command in ("turn.next", "turn.back", "turn.back", "turn.next"):
        fight.gm.do(command)
    assert (fight.turn.round, fight.turn.current) == (1, None)


@pytest.mark.parametrize("order", ORDERS)
def test_a_turn_that_a_player_and_the_gm_both_end_advances_once(fight, order):
    fight.start(order, faces=None)
    fight.on("Ada", "turn.take")
    beat = fight.turn.beat
    fight.ada.do("turn.next", beat=beat)
    after = fight.turn
    with pytest.raises(Conflict, match="already moved on"):
        fight.gm.do("turn.next", beat=beat)
    assert fight.turn == after


def test_the_spotlight_shows_who_has_not_acted_lately_and_counts_exchanges(fight):
    fight.start("spotlight", faces=[])
    fight.ada.act("attack", target=fight.ids["X"], weapon="1")
    fight.bo.act("turn.take")
    overlooked = [c.id for side in fight.ada.fight().sides for c in side.combatants if c.overlooked]
    assert (overlooked, fight.turn.exchanges) == ([fight.ids["Y"], fight.ids["Z"]], 1)


def test_a_fight_on_hold_outlasts_the_session_and_another_fight(fight):
    encounter = fight.start().reply["encounter"]
    fight.run(2)
    fight.bo.act("turn.take")
    fight.gm.do("fight.hold")
    fight.gm.do("clock.start", clock="session")
    fight.start("spotlight", faces=[])
    with pytest.raises(Conflict, match="already running"):
        fight.gm.do("encounter.start", encounter=encounter)
    fight.gm.do("fight.end")
    fight.gm.do("encounter.start", encounter=encounter, faces=[])
    assert fight.run(3) == "Bo Y Z"


def test_a_prepared_encounter_starts_in_one_step_with_its_lurker_still_hidden(fight):
    for name in "XY":
        fight.on(name, "character.hide")
    x, y = fight.ids["X"], fight.ids["Y"]
    encounter = fight.gm.do("encounter.prepare", name="Trap", characters=[x, y], lurking=[y]).reply["encounter"]
    fight.gm.do("encounter.start", encounter=encounter, faces=[6, 1])
    assert fight.run(4) == "X Ada Bo X"
    assert fight.game.state.character(y).hidden


MOVES = st.tuples(
    st.sampled_from(["next", "next", "next", "back", "take", "fell", "heal", "hide", "show", "out", "in"]),
    st.sampled_from("XYZ"),
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(st.sampled_from(ORDERS[:2]), st.lists(MOVES, max_size=25))
def test_whatever_has_happened_the_next_full_round_gives_everyone_able_one_turn(new_game, order, moves):
    fight = Fight(new_game("ladder"))
    fight.start(order, faces=None)
    for move, name in moves:
        try:
            {
                "next": lambda _: fight.gm.do("turn.next"),
                "back": lambda _: fight.gm.do("turn.back"),
                "take": lambda who: fight.on(who, "turn.take"),
                "fell": lambda who: fight.on(who, "character.harm", amount=12),
                "heal": lambda who: fight.on(who, "character.harm", amount=-12),
                "hide": lambda who: fight.on(who, "character.hide"),
                "show": lambda who: fight.on(who, "character.hide", hidden=False),
                "out": lambda who: fight.on(who, "combatant.remove"),
                "in": lambda who: fight.gm.do("combatant.add", characters=[fight.ids[who]]),
            }[move](name)
        except Refusal:
            continue
    first = fight.turn.round
    for _ in range(6):
        if fight.turn.round == first:
            fight.run(1)
    state = fight.game.state
    able = sorted(state.character(character).name for character in state.able(state.fight))
    assert sorted(fight.run(len(able)).split()) == able
    assert fight.turn.round == first + 2


def test_four_mooks_are_prepared_for_later_in_one_step(new_game):
    game = new_game("space")
    ada = game.player("Ada")
    mook = next(c.id for c in game.state.records["characters"].values() if c.name == "Mook")
    assert "count" not in [field.name for field in game.gm.tray("encounter.prepare").fields]
    encounter = game.gm.do("encounter.prepare", preset=mook, count=4).reply["encounter"]
    waiting = game.state.combatants(game.state.records["encounters"][encounter])
    assert [(npc.name, npc.hidden) for npc in waiting] == [(f"Mook {number}", True) for number in (1, 2, 3, 4)]
    game.gm.do("encounter.start", encounter=encounter)
    assert game.state.able(game.state.fight) == {ada.character, *(npc.id for npc in waiting)}
