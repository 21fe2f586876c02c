"""Which seats are connected to which process, on PostgreSQL.

A process counts as alive while its listening connection is, so one that was killed needs nobody to tidy up after it.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping

from sqlalchemy import Connection, column, select, table

from app.store.database import rows_among
from app.store.schema import presence

CONNECTED = table("pg_stat_activity", column("application_name"))
ALIVE = presence.c.process.in_(select(CONNECTED).where(CONNECTED.c.application_name.is_not(None)))


def record(connection: Connection, process: str, seats: Mapping[str, list[str] | None]) -> None:
    """The seats that a process has connected in each of some campaigns, or None where it has no socket left."""
    connection.execute(presence.delete().where(presence.c.process == process, presence.c.campaign.in_(list(seats))))
    if rows := [{"campaign": key, "process": process, "seats": ids} for key, ids in seats.items() if ids is not None]:
        connection.execute(presence.insert(), rows)


def elsewhere(connection: Connection, process: str, campaigns: Collection[str]) -> dict[str, dict[str, list[str]]]:
    found: dict[str, dict[str, list[str]]] = defaultdict(dict)
    others = select(presence).where(presence.c.process != process, ALIVE)
    for row in rows_among(connection, others, presence.c.campaign, campaigns):
        found[row.campaign][row.process] = row.seats
    return found


def forget_the_dead(connection: Connection) -> None:
    connection.execute(presence.delete().where(~ALIVE))
