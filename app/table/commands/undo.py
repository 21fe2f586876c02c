"""Undo puts back the values that the journal kept, if nothing has changed them since."""

from typing import Any, Literal

from pydantic import Field

from app.rules.action import Action, Preview
from app.rules.character import Character, Harm
from app.rules.fields import Id, Record
from app.rules.refusal import Conflict, Forbidden, NotFound
from app.rules.turns import Encounter
from app.table.draft import Draft
from app.table.journal import ABSENT, Change, Edit, Recall, Receipt, holder
from app.table.records import Exchange, OpenCard, Seat
from app.table.state import AnyCharacter, record_types
from app.table.views.history import describe, field_name
from app.table.views.log import line_text

FLEETING = (OpenCard.collection, Exchange.collection)
"""These come and go as a side effect of play, so they are never in the way."""


class Undo(Action):
    """Undo the latest command that this seat may undo; or a log `entry` with all its consequences; or a `revision`."""

    title, verb, undone_by = "Undo", "Undo it", "nobody"

    type: Literal["undo"] = "undo"
    entry: Id | None = None
    revision: int | None = Field(None, ge=1, le=2**62)
    keep_later_harm: bool = Field(False, description="If harm has changed since, take back only this command's share.")

    def recall(self) -> Recall:
        return Recall(undo=True, entry=self.entry, revision=self.revision)

    def receipts(self, table: Draft) -> list[Receipt]:
        if not table.past.receipts:
            raise NotFound("There is nothing to undo." if table.gm else "You have no edit of your own to undo.")
        return list(table.past.receipts)

    def with_defaults(self, table: Draft) -> "Undo":
        """Pinned, so that the command which is undone is the one that the tray showed."""
        revision = None if self.entry else self.receipts(table)[-1].revision
        return Undo(entry=self.entry, revision=revision, keep_later_harm=True)

    def preview(self, table: Draft) -> Preview:
        reasons = [line for receipt in reversed(self.receipts(table)) for line in describe(table, receipt)]
        self.run(table)
        since = [f"Later harm and healing stay. {line}" for line in said_anew(table)]
        return Preview(reasons=[*dict.fromkeys(reasons), *since])

    def run(self, table: Draft) -> None:
        for receipt in self.receipts(table):
            for change in receipt.changes:
                put_back(table, change, self.keep_later_harm)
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


def said_anew(table: Draft) -> list[str]:
    lines = [line for entry in table.written.values() for line in entry.lines if line.revision == table.revision]
    return [line_text(line, table.gm) for line in lines if table.gm or not line.gm_only]


def put_back(table: Draft, change: Change, keep_later_harm: bool) -> None:
    kind = record_types(table.system)[change.collection]
    record = table.all(kind).get(change.record_id)
    if isinstance(record, Character) and not table.gm and record.seat_id != table.seat.id:
        raise Forbidden("That character is no longer yours.")
    slot: dict[str, Any] = {"record": record.model_dump(mode="json")} if record else {}
    share = 0
    for edit in change.edits:
        path = ["record", *edit["path"]]
        parent, before = holder(slot, path), edit.get("before", ABSENT)
        if parent is None:
            continue  # What held the value is gone, and the value with it.
        current = parent.get(path[-1], ABSENT)
        if current != edit.get("after", ABSENT) and change.collection not in FLEETING:
            harm = harm_left(table, record, edit) if isinstance(record, Character) else 0
            if harm and keep_later_harm:
                share += harm
                continue
            if harm or current != before:
                raise in_the_way(table, record, edit, harm)
        if before is ABSENT:
            parent.pop(path[-1], None)
        else:
            parent[path[-1]] = before
    if "record" in slot:
        restored = table.put(kind.model_validate(slot["record"]))
        if isinstance(restored, Character) and restored.seat_id and table.get(Seat, restored.seat_id).removed:
            restored.seat_id = None
        if isinstance(restored, Character) and share:
            table.entry = None
            table.harm(restored, -share)
    elif record:
        table.remove(record)


def harm_left(table: Draft, character: AnyCharacter, edit: Edit) -> int:
    """How much of the harm that an edit marked is still there to take back. Healing is below 0."""
    if edit["path"][:1] != ["sheet"] or "before" not in edit or "after" not in edit:
        return 0

    def harm_with(value: Any) -> Harm:
        data = character.model_dump(mode="json")
        (holder(data, edit["path"]) or {})[edit["path"][-1]] = value
        return table.system.harm(character.model_validate(data).sheet, table.options)

    now = table.system.harm(character.sheet, table.options)
    before, after = harm_with(edit["before"]), harm_with(edit["after"])
    if before.limit != after.limit:
        return 0
    return max(now.taken - now.limit, min(after.taken - before.taken, now.taken))


def in_the_way(table: Draft, record: Record | None, edit: Edit, harm: int) -> Conflict:
    name = "The fight" if isinstance(record, Encounter) else getattr(record, "name", getattr(record, "title", "It"))
    if edit["path"] and not isinstance(record, Encounter):
        name = f"{name}'s “{field_name(table, record, edit['path'])}”"
    by_hand = f"{'heal' if harm > 0 else 'mark'} {table.system.harm_words(abs(harm))}" if harm else "change it"
    return Conflict(f"{name} has changed since. Undo that first, or {by_hand} by hand.")


COMMANDS = [Undo]
