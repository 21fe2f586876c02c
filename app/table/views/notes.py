"""Notes and handouts."""

from dataclasses import dataclass

from app.table.records import Note
from app.table.views.viewer import Viewer


@dataclass(slots=True)
class NoteView:
    id: str
    title: str
    body: str
    pictures: list[str]
    private: bool
    editable: bool
    about: str | None
    showing: int
    shown_to_all: bool
    shown_to: list[str]


def may_read(note: Note, viewer: Viewer) -> bool:
    if note.private_to:
        return viewer.in_person and note.private_to == viewer.seat_id
    return viewer.gm or note.shown_to_all or viewer.seat_id in note.shown_to


def pictures_for(note: Note, gm: bool) -> list[str]:
    """A picture that the GM has taken out of a handout's text is no longer handed out."""
    return [picture for picture in note.pictures if gm or note.private_to or picture in note.body]


def note_view(note: Note, gm: bool) -> NoteView:
    """Only for a viewer who `may_read` it."""
    return NoteView(
        id=note.id,
        title=note.title,
        body=note.body,
        pictures=pictures_for(note, gm),
        private=note.private_to is not None,
        editable=gm or note.private_to is not None,
        about=note.about if gm else None,
        showing=note.showing,
        shown_to_all=gm and note.shown_to_all,
        shown_to=note.shown_to if gm else [],
    )
