"""Everything on the table page that follows the campaign, for one viewer."""

from collections.abc import Sequence, Set
from types import SimpleNamespace as View
from weakref import WeakKeyDictionary

from app.live.room import Room
from app.rules.character import Character
from app.rules.log import Entry
from app.rules.turns import Encounter
from app.table.records import Campaign, Exchange, Note, OpenCard, Seat
from app.table.state import State
from app.table.views.campaign import campaign_view, seat_view
from app.table.views.log import entry_view
from app.table.views.viewer import Viewer
from app.web.screen import chat, maps, notes
from app.web.screen.fight import fight
from app.web.screen.parts import Memory, Part
from app.web.screen.prompts import my_places, prompts
from app.web.screen.roster import roster
from app.web.screen.sheet import sheet
from app.web.templates import macro

Screen = dict[str, Part]
ONLINE = "who is connected"
SETTINGS = {Campaign.collection, Seat.collection}
CAST = SETTINGS | {Character.collection}
FIGHT = CAST | {Encounter.collection, Exchange.collection}
memories: WeakKeyDictionary[Room, Memory] = WeakKeyDictionary()


def memory_of(room: Room) -> Memory:
    return memories.get(room) or memories.setdefault(room, Memory())


def screen(
    memory: Memory,
    state: State,
    online: frozenset[str],
    viewer: Viewer,
    open_sheet: str,
    changed: Set[str] | None = None,
) -> Screen:
    """The parts of the page; or only those that could have changed, if `changed` names the collections that did."""
    changed = state.records.keys() | {ONLINE} if changed is None else changed
    parts: list[Part] = []
    if changed & SETTINGS:
        parts += frame(memory, state, viewer)
    if changed & {Seat.collection, ONLINE}:
        parts.append(memory.derive("presence", (state.all(Seat), online), lambda: presence(memory, state, online)))
    if changed & CAST:
        parts.append(roster(memory, state, viewer.gm))
    if changed & CAST or Note.collection in changed:
        parts.append(sheet(memory, state, viewer, open_sheet))
    if changed & FIGHT:
        parts += fight(memory, state, viewer.gm), my_places(memory, state, viewer)
    if changed & FIGHT or OpenCard.collection in changed:
        parts.append(prompts(memory, state, viewer))
    if changed & SETTINGS or Note.collection in changed:
        parts += notes.parts(memory, state, viewer)
    if changed & CAST:
        parts += chat.parts(memory, state, viewer)
    if changed - {OpenCard.collection, ONLINE}:
        parts += maps.parts(memory, state, viewer)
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


def entries_html(memory: Memory, entries: Sequence[Entry], viewer: Viewer) -> str:
    """The entries that the viewer may see, rendered once for all GMs and once for everyone else."""
    gm = viewer.gm
    drawn: dict[str, str] = memory.derive(("entries", gm), (entries,), dict)
    seen = [entry for entry in entries if entry.audience is None or viewer.sees(entry.audience)]
    for entry in seen if len(drawn) < len(entries) else ():
        if entry.id not in drawn:
            drawn[entry.id] = macro("table/log.html:entry")(entry_view(entry, gm))
    return "".join([drawn[entry.id] for entry in seen])


class Follower:
    """Remembers what one page shows, so that catching up and a live push are the same thing: the difference."""

    def __init__(self, memory: Memory, viewer: Viewer, sheet: str) -> None:
        self.memory, self.viewer, self.sheet = memory, viewer, sheet
        self.shown: Screen = {}
        self.state: State | None = None
        self.online: frozenset[str] | None = None

    def open_sheet(self, sheet: str) -> None:
        self.sheet, self.state = sheet, None

    def assume_shown(self, state: State) -> None:
        """For a page that is already at this revision. Who is connected has no revision, so that is still sent."""
        self.changes(state, frozenset())
        del self.shown["presence"]
        self.online = None

    def changes(self, state: State, online: frozenset[str], entries: Sequence[Entry] = ()) -> str:
        html = entries_html(self.memory, entries, self.viewer) if entries else ""
        old, was_online, self.state, self.online = self.state, self.online, state, online
        if old and state.records is old.records and state.entries is old.entries and online is was_online:
            return html
        changed = self.memory.derive("changed", (old, state), lambda: changed_between(old, state)) if old else None
        if changed is not None and online is not was_online:
            changed = changed | {ONLINE}
        patch = ""
        for key, part in screen(self.memory, state, online, self.viewer, self.sheet, changed).items():
            if part is not (was := self.shown.get(key)):
                patch, self.shown[key] = patch + part.since(was), part
        return patch + html


def changed_between(old: State, new: State) -> set[str]:
    changed = {name for name, records in new.records.items() if records is not old.records[name]}
    return changed | {OpenCard.collection} if new.entries is not old.entries else changed
