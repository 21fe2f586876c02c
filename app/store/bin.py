"""Deleted campaigns and characters, which can be brought back for a while."""

import logging
import secrets
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, select

from app.rules.refusal import NotFound
from app.store.campaigns import IN_PLAY, NO_CAMPAIGN
from app.store.database import Database
from app.store.media import Media
from app.store.schema import campaigns, changes, characters, commands, seats
from app.table.records import Seat

logger = logging.getLogger(__name__)
DAY, DAYS = 24 * 3600, 30


@dataclass(frozen=True)
class Binned:
    id: str
    """A campaign's id, or the revision to undo for a character."""
    name: str
    days_left: int


def oldest_kept() -> int:
    return int(time.time()) - DAYS * DAY


def days_left(deleted: int) -> int:
    return -((oldest_kept() - deleted) // DAY)


def made_by(user_id: str) -> ColumnElement[bool]:
    return campaigns.c.id.in_(select(seats.c.campaign_id).where(seats.c.user_id == user_id))


def move(connection: Connection, user_id: str, campaign_id: str, into_bin: bool) -> None:
    """Only for the account that made it. The new epoch stops any process from saving to its old state."""
    update = campaigns.update().where(campaigns.c.id == campaign_id, made_by(user_id))
    update = update.where(IN_PLAY if into_bin else campaigns.c.deleted > oldest_kept())
    update = update.values(deleted=int(time.time()) if into_bin else None, epoch=secrets.token_hex(8))
    if not campaign_id.isalnum() or not connection.execute(update).rowcount:
        raise NotFound(NO_CAMPAIGN if into_bin else f"You have deleted no such campaign in the last {DAYS} days.")
    logger.info("Campaign %s was %s", campaign_id, "deleted" if into_bin else "brought back")


def campaigns_of(connection: Connection, user_id: str) -> list[Binned]:
    query = select(campaigns).where(campaigns.c.deleted > oldest_kept(), made_by(user_id))
    rows = connection.execute(query.order_by(campaigns.c.deleted.desc()))
    return [Binned(row.id, row.name, days_left(row.deleted)) for row in rows]


def characters_for(connection: Connection, campaign_id: str, seat: Seat) -> list[Binned]:
    """Those whose deletion this seat may undo, the latest first."""
    same = (changes.c.campaign_id == commands.c.campaign_id) & (changes.c.revision == commands.c.revision)
    query = (
        select(commands.c.revision, commands.c.time, changes.c.edits)
        .join_from(commands, changes, same & (changes.c.collection == characters.name))
        .where(commands.c.campaign_id == campaign_id, commands.c.type == "character.delete", ~commands.c.undone)
        .where(commands.c.time > oldest_kept())
        .order_by(commands.c.revision.desc())
    )
    if seat.role != "gm":
        query = query.where(commands.c.seat_id == seat.id)
    return [
        Binned(str(row.revision), edit["before"]["name"], days_left(row.time))
        for row in connection.execute(query)
        for edit in row.edits
        if not edit["path"]
        and "before" in edit
        and (seat.role == "gm" or edit["before"].get("seat_id") == seat.id)  # A former co-GM's NPCs stay secret.
    ]


def destroy(database: Database, media: Media, campaign_id: str) -> None:
    """Only what is in the bin. The files go first, so that a crash leaves a row by which to find the rest."""
    in_the_bin = (campaigns.c.id == campaign_id) & ~IN_PLAY
    with database.writing() as connection:
        if connection.scalar(select(campaigns.c.id).where(in_the_bin).with_for_update()):
            with suppress(FileNotFoundError):
                shutil.rmtree(media.folder(campaign_id))
            connection.execute(campaigns.delete().where(in_the_bin))


def empty(database: Database, media: Media) -> None:
    """Of what has been there too long."""
    with database.reading() as connection:
        expired = connection.scalars(select(campaigns.c.id).where(campaigns.c.deleted <= oldest_kept())).all()
    for campaign_id in expired:
        destroy(database, media, campaign_id)
        logger.info("Campaign %s is gone for good, %d days after it was deleted", campaign_id, DAYS)
