"""The socket, from a real client."""

import json

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.servers import Client


@pytest.fixture
def gm(server):
    return server.account().found("space")


def exchange(socket, message):
    """Send a message, and return the HTML that came before its acknowledgement, with that."""
    socket.send(message if isinstance(message, str | bytes) else json.dumps(message))
    html = ""
    while (frame := socket.recv(10)).startswith("<"):
        html += frame
    return html, json.loads(frame)


def heard(socket):
    return exchange(socket, {"ping": True})[0]


def test_the_sender_gets_an_ack_and_every_seat_the_html(gm):
    ada = gm.invite("Ada")
    with gm.socket() as mine, ada.socket() as theirs:
        heard(theirs)
        html, ack = exchange(mine, {"id": "one", "type": "chat.send", "text": "Welcome aboard"})
        assert (ack["ack"], "error" in ack, "Welcome aboard" in html) == ("one", False, True)
        assert heard(theirs).count("Welcome aboard") == 1


def test_a_refusal_goes_to_the_sender_and_the_socket_lives_on(gm):
    with gm.socket() as socket:
        for bad, ack in [({"id": "a", "type": "dance"}, "a"), ("not json", None), (b"\xff", None), ("[1]", None)]:
            answer = exchange(socket, bad)[1]
            assert (answer["ack"], bool(answer["error"])) == (ack, True)
        assert "error" not in exchange(socket, {"id": "b", "type": "chat.send", "text": "Fine"})[1]


def test_a_socket_starts_from_after(gm):
    ada = gm.invite("Ada")
    after = gm.do("chat.send", text="Already seen")["revision"]
    gm.do("chat.send", text="Missed it")
    gm.do("fight.start")
    with ada.socket(f"after={after}") as socket:
        html = heard(socket)
    assert ("Already seen" in html, html.count("Missed it"), 'id="whose-turn"' in html) == (False, 1, True)


def test_a_page_that_is_up_to_date_is_told_only_who_is_here(gm):
    with gm.socket(f"after={gm.state()['revision']}") as socket:
        assert heard(socket).partition("-->")[2].strip().startswith('<ul id="presence"')


def test_a_page_that_is_very_far_behind_gets_the_latest_page_of_the_log(gm):
    with gm.socket() as socket:
        for number in range(510):
            exchange(socket, {"id": str(number), "type": "chat.send", "text": f"Line {number}."})
    with gm.socket("after=1") as socket:
        html = heard(socket)
    assert ('id="log"' in html, "Line 509." in html, "Line 3." in html) == (True, True, False)


def test_a_secret_change_sends_a_player_nothing_at_all(gm):
    with gm.invite("Ada").socket() as socket:
        heard(socket)
        lurker = gm.do("character.create", name="Lurker", hidden=True)["character"]
        gm.do("check", character=lurker, test="stem")
        gm.do("character.harm", character=lurker, amount=1)
        gm.do("undo")
        assert heard(socket) == ""


def test_an_edit_sends_only_the_part_of_the_sheet_that_changed(gm):
    ada = gm.invite("Ada")
    hero = ada.do("character.create", name="Vex")["character"]
    with ada.socket() as socket:
        heard(socket)
        edit = {"id": "e", "type": "character.edit", "character": hero, "field": "sheet.notes", "value": "Owes money"}
        html, _ = exchange(socket, edit)
    assert ("Owes money" in html, "Athletics" in html, 'id="roster"' in html) == (True, False, False)


def test_asking_for_a_sheet_that_is_not_yours_shows_nothing_of_it(gm):
    npc = gm.do("character.create", name="Brute")["character"]
    gm.do("character.edit", character=npc, field="sheet.notes", value="Afraid of geese")
    for seat, allowed in ((gm, True), (gm.invite("Ada"), False)):
        with seat.socket() as socket:
            socket.send(json.dumps({"sheet": npc}))
            assert ("Afraid of geese" in heard(socket)) == allowed


def test_a_cookie_opens_the_socket_only_with_a_matching_origin(server, gm):
    joined = Client(server, None).request("POST", f"/join/{gm.state()['invite']}", data={"name": "Ada"})
    cookie = {"Cookie": joined.headers["set-cookie"].partition(";")[0]}
    with gm.socket(additional_headers=cookie, origin=server.url) as socket:
        assert "Ada" in heard(socket)
    for origin in (None, "null", "http://elsewhere.test", "http://127.0.0.1:1"):
        with pytest.raises(InvalidStatus):
            gm.socket(additional_headers=cookie, origin=origin)


def test_a_page_from_another_epoch_is_told_to_start_afresh(gm):
    with gm.socket("after=1&epoch=long-ago") as socket, pytest.raises(ConnectionClosed) as closed:
        socket.recv(10)
    assert closed.value.rcvd.code == 4409
