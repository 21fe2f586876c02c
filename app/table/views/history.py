"""The journal in words: a sheet's history, and what an undo would put back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from app.rules.character import Character
from app.rules.fields import Record
from app.table.draft import Draft
from app.table.journal import Change, Edit, Receipt
from app.table.records import Seat
from app.table.state import Records, State
from app.table.views.log import line_text

BOOKKEEPING = {"seat_id", "kind", "hidden", "building", "position", "version", "portrait"}
NOUNS = {
    "encounters": "the fight",
    "notes": "a note",
    "campaigns": "the campaign",
    "maps": "a map",
    "map_tokens": "a token on the map",
    "map_fogs": "the fog",
    "map_walls": "the walls",
    "map_doors": "a door",
    "map_drawings": "a drawing",
}


def field_name(table: Records, record: Record | None, path: Sequence[str]) -> str:
    """A path in words. An item in a list goes by its name, never by its id."""
    data: Any = record.model_dump(mode="json") if record else {}
    words, tests = [], table.system.tests(table.options)
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
        if isinstance(data, dict) and "name" in data:
            words = [data["name"]]
        elif key in tests:
            words.append(tests[key])
        elif key not in ("sheet", "options", "tally") and not looks_like_id(key):
            words.append(key.replace("_", " "))
    return " ".join(word for word in words if word) or "sheet"


def looks_like_id(key: str) -> bool:
    return key[:1].isdigit()


def value_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        value = value.get("name") or "an item"
    if isinstance(value, list):
        value = len(value)
    text = "" if value is None else str(value)
    return (f"{text[:57]}…" if len(text) > 60 else text) or "nothing"


def edit_words(table: Records, record: Record | None, edit: Edit) -> str:
    if not edit["path"]:
        return "created" if "after" in edit else "deleted"
    if "before" in edit and "after" in edit:
        return (
            f"{field_name(table, record, edit['path'])}: {value_words(edit['before'])} → {value_words(edit['after'])}"
        )
    verb, value = ("added", edit["after"]) if "after" in edit else ("removed", edit["before"])
    if isinstance(value, dict | str):
        return f"{field_name(table, record, edit['path'][:-1])}: {verb} {value_words(value)}"
    name = field_name(table, record, edit["path"])
    return f"{name}: {verb}" if value is True or verb == "removed" else f"{name}: {value_words(value)}"


def describe(table: Draft, receipt: Receipt) -> Iterator[str]:
    """What a command did, for somebody who may undo it."""
    said = [
        line_text(line, table.gm) or f"{entry.speaker} rolled {line.roll.notation if line.roll else ''}"
        for entry in (table.past.entries[entry] for entry in receipt.entries)
        for line in entry.lines
        if line.revision == receipt.revision and (table.gm or not (line.gm_only or entry.audience))
    ]
    yield from said
    for change in receipt.changes:
        record = table.records[change.collection].get(change.record_id)
        if change.collection == Character.collection:
            deleted: Any = change.edits[0].get("before") if not change.edits[0]["path"] else None
            name = record.name if record else deleted["name"] if deleted else "A deleted character"
            yield from (f"{name}, {edit_words(table, record, edit)}" for edit in change.edits)
        elif change.collection in NOUNS and not said:
            yield f"A change to {NOUNS[change.collection]}"


@dataclass(slots=True)
class HistoryItem:
    revision: int
    time: int
    who: str
    what: list[str]
    undone: bool
    can_undo: bool


def history_item(state: State, viewer: Seat, receipt: Receipt, change: Change, undone: bool) -> HistoryItem | None:
    """Only for a viewer who may open the sheet."""
    gm, character = viewer.role == "gm", state.character(change.record_id)
    edits = [edit for edit in change.edits if not BOOKKEEPING.intersection(edit["path"][:1])]
    if not edits:
        return None
    own = receipt.undone_by == "own seat" and receipt.seat_id == viewer.id
    return HistoryItem(
        revision=receipt.revision,
        time=receipt.time,
        who=state.get(Seat, receipt.seat_id).name + (" (undo)" if receipt.type == "undo" else ""),
        what=[edit_words(state, character, edit) for edit in edits],
        undone=undone,
        can_undo=not undone and (own or (gm and receipt.undone_by != "nobody")),
    )
