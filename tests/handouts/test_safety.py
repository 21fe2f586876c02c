import json

import pytest

from app.rules.refusal import Forbidden, NotFound, Refusal
from app.store import schema
from app.store.database import Database


def rows(database):
    with database.reading() as connection:
        return {str(row) for table in schema.metadata.tables.values() for row in connection.execute(table.select())}


def frame_with(socket, words):
    while words not in (frame := socket.recv(timeout=15)):
        pass
    return frame


@pytest.mark.parametrize("system", ["space", "ladder", "d20"])
def test_the_card_stops_the_players_until_the_gm_resumes(new_game, system):
    game = new_game(system)
    ada = game.player("Ada")
    game.join("Wes", "spectator").do("safety.raise")
    assert game.reloaded().campaign.paused
    with pytest.raises(Refusal, match="paused"):
        ada.act("character.harm", amount=1)
    with pytest.raises(Refusal):
        ada.do("safety.resume")
    ada.do("note.create")
    game.gm.do("safety.resume")
    ada.act("character.harm", amount=1)
    with pytest.raises(Forbidden):
        ada.do("safety.resume")


def test_undo_neither_lowers_the_card_nor_raises_it(new_game):
    game = new_game("space")
    game.set_option("at_least_one_die", True)
    raised = game.join("Ada").do("safety.raise")
    assert not game.gm.log()[-1].can_undo
    for fields in ({"revision": raised.revision}, {"entry": raised.entries[0].id}):
        with pytest.raises(NotFound):
            game.gm.do("undo", **fields)
    game.gm.do("undo")
    assert (game.state.campaign.paused, game.state.options.at_least_one_die) == (True, False)
    game.gm.do("safety.resume")
    with pytest.raises(NotFound):
        game.gm.do("undo")


def test_a_second_card_during_a_pause_says_nothing(new_game):
    game = new_game("space")
    game.join("Ada").do("safety.raise")
    assert game.join("Bo").do("safety.raise").entries == []


def test_the_database_is_the_same_whoever_raised_the_card(new_game):
    saved = []
    for raiser in range(3):
        game = new_game("space")
        [game.gm, game.join("Ada"), game.join("Bo")][raiser].do("safety.raise")
        saved.append(rows(game.database))
    assert saved[0] == saved[1] == saved[2]


def test_no_row_and_no_frame_tells_who_raised_the_card(gm, ada, bo):
    database, seat = Database(gm.server.settings.database), ada.state()["seat"]
    before, query = rows(database), f"after={gm.state()['revision']}"
    with gm.socket(query) as gms, ada.socket(query) as adas, bo.socket(query) as bos:
        adas.send(json.dumps({"id": "from-Ada", "type": "safety.raise"}))
        to_gm, to_ada, to_bo = (frame_with(socket, "paused") for socket in (gms, adas, bos))
        assert json.loads(frame_with(adas, '"ack"')).keys() == {"ack", "revision"}
    written = rows(database) - before
    database.engine.dispose()
    assert to_ada == to_bo
    assert any("safety.raise" in row for row in written)
    for record in (to_gm, to_bo, str(gm.log()[-1]), *written):
        assert seat not in record
        assert "Ada" not in record


def test_the_card_works_when_another_seat_has_used_the_same_command_id(gm, ada, bo):
    for player in (ada, bo):
        player.do("safety.raise", id="1")
        assert gm.state()["paused"]
        gm.do("safety.resume")
