"""Everything on the table page that follows the campaign, for one viewer."""

from collections.abc import Sequence
from types import SimpleNamespace as View
from weakref import WeakKeyDictionary

from app.live.room import Room
from app.rules.log import Entry
from app.table.records import Campaign, OpenCard, Seat
from app.table.state import State
from app.table.views.campaign import campaign_view, seat_view
from app.table.views.log import entry_view
from app.table.views.prompts import all_prompts, prompts_for
from app.table.views.viewer import Viewer
from app.web.screen import chat, maps, notes
from app.web.screen.parts import Memory, Part
from app.web.screen.roster import current_fight, fight, roster
from app.web.screen.sheet import owned, sheet
from app.web.templates import macro

Screen = dict[str, Part]
memories: WeakKeyDictionary[Room, Memory] = WeakKeyDictionary()


def memory_of(room: Room) -> Memory:
    return memories.get(room) or memories.setdefault(room, Memory())


def screen(memory: Memory, state: State, online: frozenset[str], viewer: Viewer, open_sheet: str) -> Screen:
    parts = [
        *memory.derive(("frame", viewer), (state.all(Campaign), state.all(Seat)), lambda: frame(memory, state, viewer)),
        memory.derive("presence", (state.all(Seat), online), lambda: presence(memory, state, online)),
        *notes.parts(memory, state, viewer),
        *chat.parts(memory, state, viewer),
        *maps.parts(memory, state, viewer),
        roster(memory, state, viewer.gm),
        fight(memory, state, viewer.gm),
        sheet(memory, state, viewer, open_sheet),
        *prompts(memory, state, viewer),
    ]
    return {part.id: part for part in parts}


def frame(memory: Memory, state: State, viewer: Viewer) -> list[Part]:
    """What changes only with the campaign's settings and seats."""
    gm, system = viewer.gm, state.system
    campaign, me = campaign_view(state.campaign, gm), seat_view(state.get(Seat, viewer.seat_id), True)
    options = View(system=system.id, options=state.options, lists=system.option_lists(), name=campaign.name, gm=gm)
    parts = [
        memory.part(gm, "title", "table/header.html:title", View(campaign=campaign, game=system.name, gm=gm)),
        memory.part(viewer, "me", "table/header.html:me", me),
        memory.part(gm, "options", "table/rules.html:options", options),
    ]
    if gm:
        seats = [seat_view(seat, False) for seat in state.seats]
        parts.append(memory.part(gm, "seats", "table/seats.html:seats", View(campaign=campaign.id, seats=seats)))
        parts.append(
            memory.part(gm, "invite", "table/seats.html:invite", View(campaign=campaign.id, code=campaign.invite))
        )
    return parts


def presence(memory: Memory, state: State, online: frozenset[str]) -> Part:
    seats = [seat_view(seat, seat.id in online) for seat in state.seats]
    return memory.part(None, "presence", "table/seats.html:presence", seats)


def prompts(memory: Memory, state: State, viewer: Viewer) -> list[Part]:
    """What waits on this viewer: the open cards' offers, and a turn to claim or to end."""
    waiting = []
    if state.all(OpenCard):
        offers = memory.derive(("offers", viewer.gm), (state.records,), lambda: all_prompts(state, viewer.gm))
        waiting = prompts_for(offers, viewer)
    fighting = None if viewer.gm else current_fight(memory, state, False)
    mine = {character.id: character.name for character in owned(memory, state, viewer.seat_id)} if fighting else {}
    turn, scores = None, []
    if fighting and fighting.turn.current in mine:
        now = fighting.turn
        turn = View(acting=now.current, name=now.current_name, beat=now.beat, spent=now.spent)
    elif fighting and fighting.turn.pick and (free := {c: mine[c] for c in fighting.turn.up_next if c in mine}):
        turn = View(acting=None, free=free, several=len(mine) > 1)
    if fighting and fighting.turn.turn_order != "sides":
        scores = [(c.id, mine[c.id], c.score) for side in fighting.sides for c in side.combatants if c.id in mine]
    return [
        memory.part(viewer, "prompts", "table/prompts.html:prompts", View(gm=viewer.gm, cards=waiting, turn=turn)),
        memory.part(viewer, "my-places", "table/fight.html:my_places", scores),
    ]


def entries_html(memory: Memory, entries: Sequence[Entry], viewer: Viewer) -> str:
    """The entries that the viewer may see, rendered once for all GMs and once for everyone else."""
    rendered: dict[str, str] = memory.derive(("entries", viewer.gm), (entries,), dict)
    html = ""
    for entry in entries:
        if viewer.sees(entry.audience):
            if entry.id not in rendered:
                rendered[entry.id] = str(macro("table/log.html:entry")(entry_view(entry, viewer.gm)))
            html += rendered[entry.id]
    return html


class Follower:
    """Remembers what one page shows, so that catching up and a live push are the same thing: the difference."""

    def __init__(self, memory: Memory, viewer: Viewer, sheet: str) -> None:
        self.memory, self.viewer, self.sheet = memory, viewer, sheet
        self.shown: Screen = {}
        self.records: object = None
        self.online: object = None

    def open_sheet(self, sheet: str) -> None:
        self.sheet, self.records = sheet, None

    def assume_shown(self, state: State) -> None:
        """For a page that is already at this revision. Who is connected has no revision, so that is still sent."""
        self.changes(state, frozenset())
        del self.shown["presence"]
        self.online = None

    def changes(self, state: State, online: frozenset[str], entries: Sequence[Entry] = ()) -> str:
        html = entries_html(self.memory, entries, self.viewer) if entries else ""
        if state.records is self.records and online is self.online:
            return html
        before, self.shown = self.shown, screen(self.memory, state, online, self.viewer, self.sheet)
        self.records, self.online = state.records, online
        changed = [part.since(was) for key, part in self.shown.items() if part is not (was := before.get(key))]
        return "".join(changed) + html
