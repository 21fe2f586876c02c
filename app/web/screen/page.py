"""Everything on the table page that follows the campaign, for one viewer: the scene, and the viewer's own parts."""

from collections.abc import Sequence, Set
from functools import lru_cache
from weakref import WeakKeyDictionary

from app.live.room import Room
from app.rules.character import Character
from app.rules.log import Entry
from app.rules.turns import Encounter
from app.table.maps.records import RECORDS, BattleMap
from app.table.records import Note, Seat
from app.table.state import State
from app.table.views.campaign import seat_view
from app.table.views.viewer import Viewer
from app.web.screen import chat, maps
from app.web.screen.log import entries_html
from app.web.screen.notes import notes
from app.web.screen.parts import Memory, Part
from app.web.screen.prompts import my_places, prompts
from app.web.screen.scene import SETTINGS, Scene, scene_of
from app.web.screen.sheet import sheet

DRAWN_FROM = {
    "seat": {Seat.collection, "standings"},
    "sheet": {*SETTINGS, Character.collection, Note.collection},
    "places": {"lineup", "standings"},
    "prompts": {"offers", "turn", "standings"},
    "notes": {*SETTINGS, Note.collection},
    "map": {*SETTINGS, Character.collection, Encounter.collection, *(kind.collection for kind in RECORDS)},
}
"""The regions that each viewer has to themselves, and which of a scene's inputs can change them."""
memories: WeakKeyDictionary[Room, Memory] = WeakKeyDictionary()


def memory_of(room: Room) -> Memory:
    return memories.get(room) or memories.setdefault(room, Memory())


def screen(memory: Memory, state: State, online: frozenset[str], viewer: Viewer, open_sheet: str) -> dict[str, Part]:
    scene = scene_of(memory, state, online, viewer.gm)
    return scene.parts | {part.id: part for part in own_parts(memory, scene, viewer, open_sheet, DRAWN_FROM.keys())}


def own_parts(memory: Memory, scene: Scene, viewer: Viewer, open_sheet: str, regions: Set[str]) -> list[Part]:
    state, parts = scene.state, []
    if "seat" in regions:
        seat = state.get(Seat, viewer.seat_id)
        parts.append(memory.part(viewer, "me", "table/header.html:me", seat_view(seat, True)))
        parts += chat.parts(memory, seat, scene.standings, viewer)
    if "sheet" in regions:
        parts.append(sheet(memory, scene, viewer, open_sheet))
    if "places" in regions:
        parts.append(my_places(memory, state, viewer, scene.mine(viewer)))
    if "prompts" in regions:
        parts.append(prompts(memory, state, viewer, scene.offers, scene.turn, scene.mine(viewer)))
    if "notes" in regions:
        parts.append(notes(memory, state, viewer))
    if "map" in regions:
        parts += maps.parts(memory, state, viewer)
    return parts


# It only has to last while one room tells its seats.
@lru_cache(maxsize=4)
def step(old: Scene | None, new: Scene) -> tuple[str, Set[str]]:
    """The HTML that takes any page from one scene to another, and the regions to look at for each viewer."""
    shown, changed = old.parts if old else {}, new.changed_since(old)
    html = "".join([part.since(shown.get(key)) for key, part in new.parts.items() if part is not shown.get(key)])
    regions = {region for region, inputs in DRAWN_FROM.items() if not inputs.isdisjoint(changed)}
    if BattleMap.collection not in changed and not new.state.all(BattleMap):
        regions.discard("map")
    return html, regions


class Follower:
    """Remembers what one page shows, so that catching up and a live push are the same thing: the difference."""

    def __init__(self, memory: Memory, viewer: Viewer, sheet: str) -> None:
        self.memory, self.viewer, self.sheet = memory, viewer, sheet
        self.scene: Scene | None = None
        self.shown: dict[str, Part] = {}
        self.turned_to_sheet = False

    def open_sheet(self, sheet: str) -> None:
        self.sheet, self.turned_to_sheet = sheet, True

    def assume_shown(self, state: State, online: frozenset[str]) -> None:
        """For a page that is already at this revision. Who is connected has no revision, so that is still sent."""
        self.scene = Scene(
            self.memory, state, online, self.viewer.gm, scene_of(self.memory, state, online, self.viewer.gm)
        )
        del self.scene.parts["presence"]
        parts = own_parts(self.memory, self.scene, self.viewer, self.sheet, DRAWN_FROM.keys())
        self.shown = {part.id: part for part in parts}

    def changes(self, state: State, online: frozenset[str], entries: Sequence[Entry] = ()) -> str:
        memory, viewer, shown = self.memory, self.viewer, self.shown
        logged = entries_html(entries, viewer) if entries else ""
        old, self.scene = self.scene, scene_of(memory, state, online, viewer.gm)
        if old is self.scene and not self.turned_to_sheet:
            return logged
        html, regions = step(old, self.scene)
        if self.turned_to_sheet:
            regions, self.turned_to_sheet = regions | {"sheet"}, False
        for part in own_parts(memory, self.scene, viewer, self.sheet, regions):
            if part is not (was := shown.get(part.id)):
                html, shown[part.id] = html + part.since(was), part
        return html + logged
