"""Undo puts back the values that the journal kept, if nothing has changed them since."""

from typing import Any, Literal

from pydantic import Field

from app.rules.action import Action, Preview
from app.rules.character import Character
from app.rules.fields import Id, Record
from app.rules.refusal import Conflict, Forbidden, NotFound
from app.rules.turns import Encounter
from app.table.draft import Draft
from app.table.journal import ABSENT, Change, Edit, Recall, Receipt, holder
from app.table.records import Exchange, OpenCard, Seat
from app.table.state import record_types
from app.table.views.history import describe, field_name

FLEETING = (OpenCard.collection, Exchange.collection)
"""These come and go as a side effect of play, so they are never in the way."""


class Undo(Action):
    """Undo the latest command that this seat may undo; or a log `entry` with all its consequences; or a `revision`."""

    title, verb, undone_by = "Undo", "Undo it", "nobody"

    type: Literal["undo"] = "undo"
    entry: Id | None = None
    revision: int | None = Field(None, ge=1, le=2**62)

    def recall(self) -> Recall:
        return Recall(undo=True, entry=self.entry, revision=self.revision)

    def receipts(self, table: Draft) -> list[Receipt]:
        if not table.past.receipts:
            raise NotFound("There is nothing to undo." if table.gm else "You have no edit of your own to undo.")
        return list(table.past.receipts)

    def with_defaults(self, table: Draft) -> "Undo":
        """Pinned, so that the command which is undone is the one that the tray showed."""
        return self if self.entry else Undo(revision=self.receipts(table)[-1].revision)

    def preview(self, table: Draft) -> Preview:
        reasons = [line for receipt in reversed(self.receipts(table)) for line in describe(table, receipt)]
        self.run(table)
        return Preview(reasons=list(dict.fromkeys(reasons)))

    def run(self, table: Draft) -> None:
        for receipt in self.receipts(table):
            for change in receipt.changes:
                put_back(table, change)
            table.undoes.append(receipt.revision)
            for entry_id in receipt.entries:
                for line in table.reopen_entry(table.past.entries[entry_id]).lines:
                    line.undone |= line.revision == receipt.revision
        for card in list(table.all(OpenCard).values()):
            entry = table.written.get(card.id) or table.state.entries.get(card.id) or table.past.entries[card.id]
            if entry.undone:
                table.remove(card)
        if sum(fight.status == "running" for fight in table.all(Encounter).values()) > 1:
            raise Conflict("Another fight has started since. End it or put it on hold first.")


def put_back(table: Draft, change: Change) -> None:
    kind = record_types(table.system)[change.collection]
    record = table.all(kind).get(change.record_id)
    if isinstance(record, Character) and not table.gm and record.seat_id != table.seat.id:
        raise Forbidden("That character is no longer yours.")
    slot: dict[str, Any] = {"record": record.model_dump(mode="json")} if record else {}
    for edit in change.edits:
        path = ["record", *edit["path"]]
        parent, before = holder(slot, path), edit.get("before", ABSENT)
        if parent is None:
            continue  # What held the value is gone, and the value with it.
        current = parent.get(path[-1], ABSENT)
        if current not in (before, edit.get("after", ABSENT)) and change.collection not in FLEETING:
            raise Conflict(
                f"{in_the_way(table, record, edit)} has changed since. Undo that first, or change it by hand."
            )
        if before is ABSENT:
            parent.pop(path[-1], None)
        else:
            parent[path[-1]] = before
    if "record" in slot:
        restored = table.put(kind.model_validate(slot["record"]))
        if isinstance(restored, Character) and restored.seat_id and table.get(Seat, restored.seat_id).removed:
            restored.seat_id = None
    elif record:
        table.remove(record)


def in_the_way(table: Draft, record: Record | None, edit: Edit) -> str:
    if isinstance(record, Encounter):
        return "The fight"
    name = getattr(record, "name", None) or getattr(record, "title", "It")
    return f"{name}'s {field_name(table, record, edit['path'])}" if edit["path"] else name


COMMANDS = [Undo]
