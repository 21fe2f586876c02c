"""Two servers on one PostgreSQL, with no say in which of them anybody reaches."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed

from app.live import rooms
from tests.support.populated import all_that_is_seen, populate
from tests.support.servers import wait_until
from tests.support.soak import whole_log

pytestmark = pytest.mark.only_on("postgres")


@pytest.fixture
def no_polling(monkeypatch):
    """So that only a wake-up can carry the news."""
    monkeypatch.setattr(rooms, "POLL_SECONDS", 3600)


def hear(socket, words):
    heard = ""
    while words not in heard:
        heard += socket.recv(30)
    return heard


def connected(client):
    return {seat["name"] for seat in client.state()["seats"] if seat["online"]}


def test_processes_started_together_agree_on_one_order_of_events(new_process):
    with ThreadPoolExecutor(4) as pool:
        one, two = pool.map(lambda process: process.start(), [new_process(command_rate=0) for _ in range(2)])
        gm = one.account().found("d20")
        seats = [gm.invite(f"Seat {n}").through((one, two)[n % 2]) for n in range(4)]

        def talk(seat):
            return [seat.do("chat.send", text=f"said-{seats.index(seat)}-{n}")["revision"] for n in range(15)]

        with gm.socket() as here, gm.through(two).socket() as there:
            revisions = sorted(revision for some in pool.map(talk, seats) for revision in some)
            gm.do("chat.send", text="The end")
            pushed = [re.findall(r"said-\d+-\d+", hear(socket, "The end")) for socket in (here, there)]
    assert revisions == list(range(revisions[0], revisions[0] + 60))
    assert pushed[0] == pushed[1] == [entry["text"] for entry in whole_log(gm) if entry["text"].startswith("said")]

    with seats[1].socket():
        wait_until(lambda: connected(gm) == {"Seat 1"})
        first = seats[1].attempt("chat.send", id="mine", text="Once").json()
        two.kill()
    wait_until(lambda: not connected(gm))
    assert seats[1].through(one).attempt("chat.send", id="mine", text="Once").json() == first


def test_pushes_presence_and_removal_cross_at_once(no_polling, new_server):
    one, two = new_server(), new_server()
    gm = one.account().found("d20")
    ada = gm.invite("Ada").through(two)
    with gm.socket() as gms, ada.socket() as adas:
        wait_until(lambda: connected(gm) == connected(ada) == {"GM", "Ada"})
        gm.do("character.create", name="Sniper", hidden=True)
        gm.do("chat.send", text="/gmroll d20 for my eyes")
        gm.do("character.create", name="Brute")
        assert not re.search("Sniper|for my eyes", hear(adas, "Brute"))
        adas.send(json.dumps({"id": "1", "type": "chat.send", "text": "From afar"}))
        hear(gms, "From afar")
        gm.do("seat.remove", seat=ada.state()["seat"])
        gm.do("chat.send", text="Behind her back")
        with pytest.raises(ConnectionClosed) as closed:
            hear(adas, "Behind her back")
    assert closed.value.rcvd.code == 4403


def test_a_token_revoked_at_one_process_ends_its_socket_at_another(no_polling, new_server):
    one, two = new_server(), new_server()
    gm = one.account().found("d20")
    with gm.through(two).socket() as socket:
        wait_until(lambda: connected(gm))
        gm.request("DELETE", "/api/token")
        with pytest.raises(ConnectionClosed):
            hear(socket, "never said")


def test_a_process_that_follows_from_afar_holds_the_same_state(new_server):
    one, two = new_server(), new_server()
    account = one.account()
    found = account.found

    def found_and_load(*args, **fields):
        (gm := found(*args, **fields)).through(two).state()
        return gm

    account.found = found_and_load
    t = populate(account)
    for _ in range(4):
        assert [all_that_is_seen(c.through(two)) for c in (t.gm, t.ada)] == [all_that_is_seen(c) for c in (t.gm, t.ada)]
        t.gm.do("undo")


def test_a_dropped_listener_misses_nothing(no_polling, new_server, postgres):
    one, two = new_server(), new_server()
    gm = one.account().found("d20")
    with gm.invite("Ada").through(two).socket() as socket:
        wait_until(lambda: connected(gm) == {"Ada"})
        listeners = "FROM pg_stat_activity WHERE application_name LIKE 'tablekeep-%'"
        assert len(postgres.sql(f"SELECT pg_terminate_backend(pid, 5000) {listeners}")) == 2
        gm.do("chat.send", text="While nobody listened")
        hear(socket, "While nobody listened")
        wait_until(lambda: len(postgres.sql(f"SELECT 1 {listeners}")) == 2 and connected(gm) == {"Ada"})
        gm.do("chat.send", text="And afterwards")
        hear(socket, "And afterwards")
