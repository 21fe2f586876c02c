"""Turning the outcomes of commands into SQL, a few statements for a whole batch."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import Connection, Executable, Table, bindparam

from app.rules.log import ENTRY, Entry
from app.rules.system import Json
from app.store.log import audience_column
from app.store.schema import campaigns, changes, commands, entries, metadata
from app.table.engine import Outcome

Rows = dict[tuple[Table, str, tuple[str, ...]], list[Json]]
"""The parameters for each table's `insert`, `delete`, `undo`, or `update` of certain columns."""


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


def save(connection: Connection, *chains: Sequence[Outcome]) -> None:
    """Each chain is one campaign's outcomes, in the order that they ran."""
    # In campaign order, so that two processes' batches cannot deadlock.
    ends = sorted(((chain[0].state, chain[-1].state) for chain in chains), key=lambda end: end[0].id)
    advances = [
        {"key": first.id, "ran_on": first.revision - 1, "ran_in": first.campaign.epoch, "revision": last.revision}
        for first, last in ends
        if first.revision > 1
    ]
    if advances and connection.execute(ADVANCE, advances).rowcount != len(advances):
        raise Overtaken
    rows: Rows = defaultdict(list)
    for chain in chains:
        gather_records(chain, rows)
        for outcome in chain:
            gather_journal(outcome, rows)
    for (table, verb, _), values in sorted(rows.items(), key=lambda item: item[0][0] is not campaigns):
        connection.execute(MARK_UNDONE if verb == "undo" else statement(table, verb), values)


def entry_row(entry: Entry) -> Json:
    return {
        "id": entry.id,
        "revision": entry.revision,
        "number": entry.number,
        "changed": entry.changed,
        "audience": audience_column(entry.audience),
        "body": ENTRY.dump_json(entry, exclude_defaults=True).decode(),
    }


def gather_records(chain: Sequence[Outcome], rows: Rows) -> None:
    """A row that the chain changes several times is written once, as it ends up."""
    final: dict[tuple[Table, str], Json | None] = {}
    new: dict[tuple[Table, str], bool] = {}
    for outcome in chain:
        for write in outcome.writes:
            row = metadata.tables[write.collection], write.record_id
            final[row] = write.values and (final.get(row) or {}) | write.values
            new.setdefault(row, write.new)
        for entry in outcome.entries:
            final[row := (entries, entry.id)] = entry_row(entry)
            new.setdefault(row, entry.id in outcome.new_entries)
    campaign_id = chain[0].state.id
    for (table, key), values in final.items():
        if not new[table, key]:
            changed = {name: value for name, value in (values or {}).items() if name != "id"}
            verb = "update" if values else "delete"
            rows[table, verb, tuple(changed)].append(changed | {"key": key, "owner": campaign_id})
        elif values:
            owner: dict[str, Any] = {"revision": 1} if table is campaigns else {"campaign_id": campaign_id}
            rows[table, "insert", ()].append(values | owner)


def gather_journal(outcome: Outcome, rows: Rows) -> None:
    campaign_id, receipt = outcome.state.id, outcome.receipt
    rows[commands, "insert", ()].append(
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
        rows[changes, "insert", ()].append(place | what)
    for revision in outcome.undoes:
        rows[commands, "undo", ()].append({"owner": campaign_id, "key": revision, "undone": True})
