"""Turning the outcomes of commands into SQL, a few statements for a whole batch."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import Connection, Executable, Table, bindparam

from app.rules.log import Entry
from app.rules.system import Json
from app.store.log import audience_column
from app.store.schema import campaigns, changes, commands, entries, metadata
from app.table.engine import Outcome


class Overtaken(Exception):
    """The campaign is no longer at the revision that the command ran on."""


ADVANCE = campaigns.update().where(
    campaigns.c.id == bindparam("key"),
    campaigns.c.revision == bindparam("ran_on"),
    campaigns.c.epoch == bindparam("ran_in"),
)
MARK_UNDONE = commands.update().where(
    commands.c.campaign_id == bindparam("owner"), commands.c.revision == bindparam("key")
)


@cache
def statement(table: Table, verb: str) -> Executable:
    if verb == "insert":
        return table.insert()
    row = [table.c.id == bindparam("key")] + ([] if table is campaigns else [table.c.campaign_id == bindparam("owner")])
    return (table.update() if verb == "update" else table.delete()).where(*row)


def save(connection: Connection, outcomes: Sequence[Outcome]) -> None:
    """At most one outcome for each campaign."""
    # In campaign order, so that two processes' batches cannot deadlock.
    outcomes = sorted(outcomes, key=lambda outcome: outcome.state.id)
    advances = [
        {"key": state.id, "ran_on": state.revision - 1, "ran_in": state.campaign.epoch, "revision": state.revision}
        for state in (outcome.state for outcome in outcomes)
        if state.revision > 1
    ]
    if advances and connection.execute(ADVANCE, advances).rowcount != len(advances):
        raise Overtaken
    rows: dict[tuple[Table, str], list[Json]] = defaultdict(list)
    for outcome in outcomes:
        gather(outcome, rows)
    for table, verb in sorted(rows, key=lambda key: key[0] is not campaigns):
        connection.execute(MARK_UNDONE if verb == "undo" else statement(table, verb), rows[table, verb])


def entry_row(entry: Entry) -> Json:
    return {
        "id": entry.id,
        "revision": entry.revision,
        "number": entry.number,
        "changed": entry.changed,
        "audience": audience_column(entry.audience),
        "body": entry.model_dump_json(exclude_defaults=True),
    }


def gather(outcome: Outcome, rows: dict[tuple[Table, str], list[Json]]) -> None:
    campaign_id, receipt = outcome.state.id, outcome.receipt

    def put(table: Table, key: str, values: Json | None, new: bool) -> None:
        if new and values:
            owner: dict[str, Any] = {"revision": 1} if table is campaigns else {"campaign_id": campaign_id}
            rows[table, "insert"].append(values | owner)
        else:
            changed = {name: value for name, value in (values or {}).items() if name != "id"}
            rows[table, "update" if values else "delete"].append(changed | {"key": key, "owner": campaign_id})

    for write in outcome.writes:
        put(metadata.tables[write.collection], write.record_id, write.values, write.new)
    for entry in outcome.entries:
        put(entries, entry.id, entry_row(entry), entry.id in outcome.new_entries)
    rows[commands, "insert"].append(
        {
            "campaign_id": campaign_id,
            "revision": receipt.revision,
            "seat_id": receipt.seat_id,
            "command_id": receipt.command_id.encode(),
            "type": receipt.type,
            "time": receipt.time,
            "undone_by": receipt.undone_by,
            "undone": False,
            "thread": receipt.thread,
            "entries": receipt.entries,
            "reply": receipt.reply,
            "wrote": [(write.collection, write.record_id) for write in outcome.writes] or None,
        }
    )
    for number, change in enumerate(receipt.changes):
        place = {"campaign_id": campaign_id, "revision": receipt.revision, "number": number}
        what = {"collection": change.collection, "record_id": change.record_id, "edits": change.edits}
        rows[changes, "insert"].append(place | what)
    for revision in outcome.undoes:
        rows[commands, "undo"].append({"owner": campaign_id, "key": revision, "undone": True})
