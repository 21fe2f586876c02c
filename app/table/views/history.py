"""The journal in words: a sheet's history, and what an undo would put back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic.fields import FieldInfo

from app.rules.character import Character
from app.rules.fields import Record
from app.rules.labels import fields_along, label, words_for
from app.rules.log import Entry, Line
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
    """A path in the words of the sheet. An item in a list goes by its name, never by its id."""
    data: Any = record.model_dump(mode="json") if record else {}
    tests, name, within = table.system.tests(table.options), "Sheet", ""
    for key, field in zip(path, fields_along(type(record) if record else None, path), strict=True):
        data = data.get(key) if isinstance(data, dict) else None
        if isinstance(data, dict) and data.get("name"):
            name = within = data["name"]
        elif key in tests:
            name = f"{within} {tests[key]}"
        elif field or not looks_like_id(key):
            words = label(key, field)
            name = f"{within} {words[0].lower()}{words[1:]}" if within else words
            # "Temporary Vigor" needs its list's label, where plain "Vigor" does not.
            within = name if field and field.title else within
    return name.strip()


def looks_like_id(key: str) -> bool:
    return key[:1].isdigit()


def value_words(field: FieldInfo | None, value: Any) -> str:
    value = words_for(field, value) if field else value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        value = value.get("name") or "an item"
    if isinstance(value, list):
        value = len(value)
    text = "" if value is None else str(value)
    return (f"{text[:57]}…" if len(text) > 60 else text) or "nothing"


def edit_words(table: Records, record: Record | None, edit: Edit) -> str:
    path = edit["path"]
    if not path:
        return "Created" if "after" in edit else "Deleted"
    name, fields = field_name(table, record, path), fields_along(type(record) if record else None, path)
    if path[-1] == "name" and len(path) > 3:
        name = field_name(table, record, path[:-2])  # A renamed item goes by its list, or it would be named twice.
    field = next(filter(None, reversed(list(fields))), None)
    if "before" in edit and "after" in edit:
        before, after = value_words(field, edit["before"]), value_words(field, edit["after"])
        return f"{name}: changed" if before == after else f"{name}: {before} → {after}"
    verb, value = ("added", edit["after"]) if "after" in edit else ("removed", edit["before"])
    if isinstance(value, dict | str) or value is True:
        item = path[-1] if value is True else value_words(field, value)
        return f"{field_name(table, record, path[:-1])}: {verb} {item}"
    return f"{name}: {value_words(field, value) if verb == 'added' else verb}"


def line_words(entry: Entry, line: Line, gm: bool) -> str:
    words = line_text(line, gm)
    if not line.roll:
        return words
    return f"{words or entry.speaker}: rolled {line.roll.figure}"


def describe(table: Draft, receipt: Receipt) -> Iterator[str]:
    """What a command did, for somebody who may undo it: what it wrote in the log, or else what it changed."""
    said = [
        line_words(entry, line, table.gm)
        for entry in (table.past.entries[entry] for entry in receipt.entries)
        for line in entry.lines
        if line.revision == receipt.revision and (table.gm or not (line.gm_only or entry.audience))
    ]
    yield from said
    for change in () if said else receipt.changes:
        record = table.records[change.collection].get(change.record_id)
        if change.collection == Character.collection:
            deleted: Any = change.edits[0].get("before") if not change.edits[0]["path"] else None
            name = record.name if record else deleted["name"] if deleted else "A deleted character"
            yield from (f"{name} · {edit_words(table, record, edit)}" for edit in change.edits)
        elif change.collection in NOUNS:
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
