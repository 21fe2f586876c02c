"""Loading a campaign's state, and finding campaigns."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, select

from app.rules.refusal import Conflict, NotFound
from app.rules.system import AnySystem, Json
from app.store import schema
from app.store.log import entries_by_id
from app.systems.registry import game
from app.table.state import State, record_types

NO_CAMPAIGN = "There is no such campaign, or you have no seat in it."
TOO_NEW = "This campaign was saved by a newer Tablekeep. It has not been touched: upgrade this server to open it."


def load(connection: Connection, campaign_id: str) -> State:
    row = connection.execute(select(schema.campaigns).where(schema.campaigns.c.id == campaign_id)).mappings().first()
    if not row:
        raise NotFound(NO_CAMPAIGN)
    if not (system := game(row["system"])):
        raise Conflict(TOO_NEW)
    records: dict[str, Any] = {}
    for name, kind in record_types(system).items():
        table = schema.metadata.tables[name]
        owner = table.c.id if table is schema.campaigns else table.c.campaign_id
        query = select(*(table.c[field] for field in kind.model_fields)).where(owner == campaign_id)
        rows = sorted(map(dict, connection.execute(query).mappings()), key=lambda row: (row["position"], row["id"]))
        if table is schema.characters:
            rows = [upgraded(system, row) for row in rows]
        records[name] = {row["id"]: kind.model_validate(row) for row in rows}
    return State(system, row["revision"], records, entries_by_id(connection, campaign_id, records[schema.cards.name]))


def upgraded(system: AnySystem, character: Json) -> Json:
    if character["version"] > system.version:
        raise Conflict(TOO_NEW)
    sheet = character["sheet"]
    for upgrade in system.upgrades[character["version"] - 1 :]:
        sheet = upgrade(sheet)
    return character | {"sheet": sheet, "version": system.version}


def revision_of(connection: Connection, campaign_id: str) -> int | None:
    query = select(schema.campaigns.c.revision).where(schema.campaigns.c.id == campaign_id)
    revision: int | None = connection.scalar(query)
    return revision


def invited_to(connection: Connection, invite: str) -> str | None:
    if not invite.isalnum():
        return None
    found: str | None = connection.scalar(select(schema.campaigns.c.id).where(schema.campaigns.c.invite == invite))
    return found


@dataclass(frozen=True)
class Listing:
    id: str
    name: str
    system: str
    role: str
    seat_name: str


def listings(connection: Connection, user_id: str | None, held: dict[str, int]) -> list[Listing]:
    """The campaigns of an account, and of the seats that a browser holds (each id with its generation)."""
    campaigns, seats = schema.campaigns, schema.seats
    mine = seats.c.id.in_(held) | (seats.c.user_id == user_id) if user_id else seats.c.id.in_(held)
    columns = (
        campaigns.c.id,
        campaigns.c.name,
        campaigns.c.system,
        seats.c.role,
        seats.c.name,
        seats.c.id,
        seats.c.generation,
    )
    rows = connection.execute(select(*columns).join_from(campaigns, seats).where(mine, ~seats.c.removed))
    found = {row[0]: Listing(*row[:5]) for row in rows if held.get(row[5], row[6]) == row[6]}
    return sorted(found.values(), key=lambda listing: listing.name.casefold())
