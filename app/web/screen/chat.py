"""The chat box's own parts: whom this seat can speak as, and its saved rolls."""

from collections.abc import Mapping

from app.table.commands.saved_rolls import named
from app.table.records import Seat
from app.table.views.viewer import Viewer
from app.web.screen.parts import Memory, Part
from app.web.screen.roster import Standing


def parts(memory: Memory, seat: Seat, standings: Mapping[str, Standing], viewer: Viewer) -> list[Part]:
    if seat.role == "spectator":
        return []
    mine = {key: one for key, one in standings.items() if viewer.gm or one.seat_id == seat.id}
    cast = [(key, one.name, one.hidden) for key, one in mine.items() if one.group not in ("preset", "spare")]
    rolls = [(name, line, named(name, line)) for name, line in seat.saved_rolls.items() if viewer.in_person]
    return [
        memory.part(viewer, "voices", "table/composer.html:voices", (seat.name, cast)),
        memory.part(viewer, "saved-rolls", "table/composer.html:saved_rolls", sorted(rolls)),
    ]
