"""Undo, and a sheet's history."""

import pytest

from app.rules.refusal import Conflict, Forbidden, NotFound
from app.store import journal
from app.table.views.history import history_item


@pytest.fixture
def game(new_game):
    game = new_game("ladder")
    game.ada, game.bo = game.player("Ada"), game.player("Bo")
    return game


def edit(player, field, value, character=None):
    return player.do("character.edit", character=character or player.character, field=f"sheet.{field}", value=value)


def test_undoing_an_entry_takes_back_the_damage_the_knock_out_and_the_point(game):
    game.fill_in(game.bo.character, pips=9)
    before = game.state.records
    attack = game.ada.act("attack", target=game.bo.character, weapon="1", faces=[3, 2]).entries[0].id
    game.ada.answer("maximise")
    game.bo.answer("take")
    assert (game.sheet(game.bo).pips, game.ada.seat.tally) == (12, {"points_spent": 1})
    game.gm.do("undo", entry=attack)
    assert game.state.records == before
    struck = game.bo.log()[-1]
    assert struck.undone
    assert [roll.total for roll in struck.rolls] == [5]


def test_undoing_an_answer_puts_the_offer_back(game):
    game.ada.act("attack", target=game.bo.character, weapon="1", faces=[3, 2])
    game.bo.answer("take")
    game.gm.do("undo")
    game.bo.answer("avoid")
    assert game.sheet(game.bo).pips == 0
    assert [line.undone for line in game.bo.log()[-1].lines][-2:] == [True, False]


def test_undo_again_goes_further_back(game):
    for concept in ("One", "Two", "Three"):
        edit(game.ada, "concept", concept)
    game.ada.do("undo")
    game.ada.do("undo")
    assert game.sheet(game.ada).concept == "One"


def test_undo_names_what_is_in_the_way_and_changes_nothing(game):
    first = game.gm.do("character.harm", character=game.ada.character, amount=2).entries[0].id
    game.gm.do("character.harm", character=game.ada.character, amount=3)
    with pytest.raises(Conflict, match="Ada's pips has changed since"):
        game.gm.do("undo", entry=first)
    assert game.sheet(game.ada).pips == 5


def test_undo_leaves_other_fields_as_they_now_are(game):
    edit(game.ada, "concept", "Pilot")
    edit(game.gm, "notes", "Owes money", game.ada.character)
    game.ada.do("undo")
    assert (game.sheet(game.ada).concept, game.sheet(game.ada).notes) == ("", "Owes money")


def test_a_player_undoes_only_their_own_plain_edits(game):
    edit(game.ada, "concept", "Pilot")
    theirs = edit(game.bo, "concept", "Cook").revision
    roll = game.ada.act("check", test="wits", faces=[1, 2]).entries[0].id
    game.ada.answer("retry")
    for target in ({"entry": roll}, {"revision": theirs}):
        with pytest.raises(NotFound):
            game.ada.do("undo", **target)
    game.ada.do("undo")
    assert (game.sheet(game.ada).concept, game.sheet(game.bo).concept) == ("", "Cook")
    assert game.ada.seat.tally == {"points_spent": 1}


def test_a_player_cannot_undo_an_edit_to_a_character_that_is_no_longer_theirs(game):
    edit(game.ada, "concept", "Pilot")
    game.gm.do("character.hand", character=game.ada.character, seat=game.bo.id)
    with pytest.raises(Forbidden):
        game.ada.do("undo")


def test_changes_of_access_are_never_undone(game):
    edit(game.ada, "concept", "Pilot")
    game.gm.do("seat.remove", seat=game.bo.id)
    invite = game.gm.do("invite.renew").reply["invite"]
    game.gm.do("undo")
    assert (game.bo.seat.removed, game.state.campaign.invite, game.sheet(game.ada).concept) == (True, invite, "")


def test_a_deleted_character_comes_back_to_its_place_in_the_fight(game):
    game.gm.do("fight.start")
    before = game.state.records
    game.gm.do("character.delete", character=game.bo.character)
    game.gm.do("undo")
    assert game.state.records == before
    assert list(game.state.records["characters"]) == list(before["characters"])


def test_undo_cannot_leave_two_fights_running(game):
    game.gm.do("fight.start")
    ended = game.gm.do("fight.end").entries[0].id
    game.gm.do("fight.start")
    with pytest.raises(Conflict, match="Another fight"):
        game.gm.do("undo", entry=ended)


def test_the_preview_says_what_would_be_undone(game):
    edit(game.ada, "weapons.1.rating", 2)
    assert game.gm.preview("undo").reasons == ["Ada, Fist rating: 1 → 2"]
    assert game.sheet(game.ada).weapons["1"].rating == 2


def test_a_sheet_has_a_history_of_who_changed_what(game):
    skill = game.gm.do("campaign.add_item", field="options.skills", item={"name": "Cooking", "attribute": "wits"})
    edit(game.ada, f"skills.{skill.reply['item']}", 2)
    game.ada.act("character.add_item", field="sheet.weapons", item={"name": "Ladle"})
    game.gm.do("character.harm", character=game.ada.character, amount=2)
    game.gm.do("undo")
    with game.database.reading() as connection:
        rows = journal.history(connection, game.state.id, game.ada.character)
    items = [history_item(game.state, game.ada.seat, *row) for row in rows]
    assert [(item.who, *item.what, item.undone, item.can_undo) for item in items] == [
        ("GM (undo)", "pips: 2 → 0", False, False),
        ("GM", "pips: 0 → 2", True, False),
        ("Ada", "weapons: added Ladle", False, True),
        ("Ada", "skills Cooking: 2", False, True),
        ("Ada", "created", False, True),
    ]
