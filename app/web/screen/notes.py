"""Notes and handouts."""

from app.table.records import Note
from app.table.state import State
from app.table.views.notes import may_read, note_view
from app.table.views.viewer import Viewer
from app.web.screen.parts import Memory, Part


def parts(memory: Memory, state: State, viewer: Viewer) -> list[Part]:
    return [memory.derive(("notes", viewer), (state.all(Note),), lambda: notes(memory, state, viewer))]


def notes(memory: Memory, state: State, viewer: Viewer) -> Part:
    readable = [note_view(note, viewer.gm) for note in state.all(Note).values() if may_read(note, viewer)]
    listed = [memory.part(viewer.gm, f"n-{n.id}", "table/notes.html:note", n) for n in readable if not n.about]
    return memory.part(viewer, "notes", "table/notes.html:notes", viewer.gm, listed)
