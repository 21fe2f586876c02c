"""The chat box's own parts: whom this seat can speak as, and its saved rolls."""

from app.table.commands.saved_rolls import named
from app.table.records import Seat
from app.table.state import State
from app.table.views.viewer import Viewer
from app.web.screen.parts import Memory, Part
from app.web.screen.roster import cards


def parts(memory: Memory, state: State, viewer: Viewer) -> list[Part]:
    seat, standings = state.get(Seat, viewer.seat_id), cards(memory, state, viewer.gm).standings
    if seat.role == "spectator":
        return []

    def voices() -> Part:
        mine = {key: one for key, one in standings.items() if viewer.gm or one.seat_id == seat.id}
        cast = [(key, one.name, one.hidden) for key, one in mine.items() if one.group not in ("preset", "spare")]
        return memory.part(viewer, "voices", "table/composer.html:voices", (seat.name, cast))

    def saved() -> Part:
        rolls = [(name, line, named(name, line)) for name, line in seat.saved_rolls.items() if viewer.in_person]
        return memory.part(viewer, "saved-rolls", "table/composer.html:saved_rolls", sorted(rolls))

    return [
        memory.derive(("voices", viewer), (seat, standings), voices),
        memory.derive(("saved rolls", viewer), (seat,), saved),
    ]
