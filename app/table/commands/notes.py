"""The GM's notes and handouts, and each seat's private notes."""

from typing import ClassVar, Literal

from pydantic import Field

from app.rules.action import Action, Role, UndoneBy
from app.rules.fields import Id, Name, Prose
from app.rules.form import Choices
from app.rules.refusal import Forbidden, Refusal
from app.table.draft import Draft
from app.table.editing import FieldEdit
from app.table.records import Note
from app.table.state import missing
from app.table.views.notes import may_read
from app.table.views.viewer import Viewer


class NoteAction(Action):
    def undone_by_whom(self, table: Draft) -> UndoneBy:
        """A private note stays out of the journal, which a GM's undo reads."""
        notes = [table.all(Note).get(n) or table.state.get(Note, n) for name, n in table.touched if name == "notes"]
        return "nobody" if any(note.private_to for note in notes) else "gm"


class Create(NoteAction):
    """Start a note. A player's is always private; a GM's can be shown as a handout unless it is `private`."""

    title, verb, least_role = "New note", "Create", "spectator"

    type: Literal["note.create"] = "note.create"
    name: Name = Field("Notes", title="Title")
    body: Prose = ""
    private: bool = False
    about: Id | None = Field(None, description="The character that a GM's note is on.")

    def run(self, table: Draft) -> None:
        private = self.private or not table.gm
        about = None if private or not self.about else table.character(self.about).id
        note = Note(title=self.name, body=self.body, private_to=table.seat.id if private else None, about=about)
        table.reply["note"] = table.add(note).id


class OnNote(NoteAction):
    least_role: ClassVar[Role] = "spectator"

    note: Id

    def mine(self, table: Draft) -> Note:
        note = table.get(Note, self.note)
        if not may_read(note, Viewer.of(table.seat)):
            raise missing(Note)
        if not note.private_to and not table.gm:
            raise Forbidden("Only the GM can change a handout.")
        return note


class Edit(FieldEdit, OnNote):
    """Set a note's `title` or `body`."""

    works_while_paused = True

    type: Literal["note.edit"] = "note.edit"

    def run(self, table: Draft) -> None:
        table.put(self.applied(self.mine(table), ("title", "body")))


class Delete(OnNote):
    """Delete a note."""

    type: Literal["note.delete"] = "note.delete"

    def run(self, table: Draft) -> None:
        table.remove(self.mine(table))


class Show(OnNote):
    """Show a GM's note to `everyone`, or to some `seats`. With neither, it is withdrawn."""

    title, verb, least_role = "Show as a handout", "Show it", "gm"

    type: Literal["note.show"] = "note.show"
    everyone: bool = Field(False, title="Everyone")
    seats: list[Id] = Field([], max_length=100, title="Only these")

    def choices(self, table: Draft) -> Choices:
        return {"seats": {} if self.everyone else {seat.id: seat.name for seat in table.seats if seat.role != "gm"}}

    def run(self, table: Draft) -> None:
        note = table.change(self.mine(table))
        if note.private_to:
            raise Refusal("A private note cannot be shown.")
        note.shown_to_all, note.shown_to = self.everyone, sorted(set(self.seats))
        note.showing += self.everyone or bool(self.seats)


COMMANDS = [Create, Edit, Delete, Show]
