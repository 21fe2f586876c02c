"""Notes and handouts, and the safety card."""

from types import SimpleNamespace as View

from app.table.records import Note
from app.table.state import State
from app.table.views.notes import may_read, note_view
from app.table.views.pictures import picture_address
from app.table.views.viewer import Viewer
from app.web.screen.parts import Lasting, Memory, Part


def notes(memory: Memory, state: State, viewer: Viewer) -> Part:
    readable = [one for one in state.all(Note).values() if may_read(one, viewer) and not one.about]
    listed = [note(memory, state, one, viewer.gm) for one in readable]
    return memory.part(viewer, "notes", "table/notes.html:notes", viewer.gm, listed)


def note(memory: Memory, state: State, record: Note, gm: bool) -> Part:
    view = note_view(record, gm)
    pictures = {name: picture_address(state.id, name) for name in view.pictures}
    readers = {seat.id: seat.name for seat in state.seats if seat.id in view.shown_to} if view.shown_to else {}
    shown = View(note=view, pictures=pictures, readers=readers)
    return memory.part(gm, f"n-{view.id}", "table/notes.html:note", shown, kind=Lasting)


def safety(memory: Memory, state: State, gm: bool) -> Part:
    return memory.part(gm, "safety", "table/safety_card.html:notice", View(paused=state.campaign.paused, gm=gm))
