"""The chat box's own parts: whom this seat can speak as, and its saved rolls."""

from app.rules.character import Character
from app.table.commands.saved_rolls import named
from app.table.records import Seat
from app.table.state import State
from app.table.views.viewer import Viewer
from app.web.screen.parts import Memory, Part


def parts(memory: Memory, state: State, viewer: Viewer) -> list[Part]:
    seat, characters = state.get(Seat, viewer.seat_id), state.all(Character)
    if seat.role == "spectator":
        return []

    def voices() -> Part:
        mine = [c for c in characters.values() if viewer.gm or (c.seat_id == seat.id and not c.hidden)]
        cast = [(c.id, c.name, c.hidden) for c in mine if c.kind != "preset"]
        return memory.part(viewer, "voices", "table/composer.html:voices", (seat.name, cast))

    def saved() -> Part:
        rolls = [(name, line, named(name, line)) for name, line in seat.saved_rolls.items() if viewer.in_person]
        return memory.part(viewer, "saved-rolls", "table/composer.html:saved_rolls", sorted(rolls))

    return [
        memory.derive(("voices", viewer), (seat, characters), voices),
        memory.derive(("saved rolls", viewer), (seat,), saved),
    ]
