"""The rooms of this process: loaded when first wanted, and dropped when idle."""

import asyncio
import logging
import time

from sqlalchemy.exc import SQLAlchemyError

from app.accounts import tokens
from app.accounts.tokens import Pass
from app.accounts.users import User, clean_name
from app.live.room import Room
from app.rules.refusal import NotFound, Refusal
from app.store import campaigns
from app.store.database import Database
from app.store.writer import Writer
from app.systems.registry import GAMES, game
from app.table.commands.seats import NO_INVITE, Join
from app.table.draft import World
from app.table.founding import found
from app.table.records import Seat
from app.table.state import State

logger = logging.getLogger(__name__)
IDLE_SECONDS, SWEEP_SECONDS = 300, 5


class Rooms:
    def __init__(self, database: Database, world: World, rate: float) -> None:
        self.database, self.world, self.rate = database, world, rate
        self.writer = Writer(database)
        self.rooms: dict[str, Room] = {}
        self.sweeper = asyncio.create_task(self.sweep())

    async def close(self) -> None:
        self.sweeper.cancel()
        await self.writer.close()

    async def get(self, campaign_id: str) -> Room:
        if room := self.rooms.get(campaign_id):
            if room.in_doubt or not self.database.sqlite:
                await room.refresh()
        elif campaign_id.isalnum():
            state = await self.database.read(campaigns.load, campaign_id)
            room = self.rooms.setdefault(campaign_id, Room(state, self.database, self.writer, self.world, self.rate))
        else:
            raise NotFound(campaigns.NO_CAMPAIGN)
        room.last_used = time.monotonic()
        return room

    async def sweep(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            for campaign_id, room in list(self.rooms.items()):
                if not room.watchers and not room.lock.locked() and time.monotonic() - room.last_used > IDLE_SECONDS:
                    del self.rooms[campaign_id]
                elif room.in_doubt and not room.lock.locked():
                    try:
                        await room.refresh()
                    except (SQLAlchemyError, Refusal) as error:
                        logger.error("Could not reload a campaign: %s", error)

    async def found(self, user: User, name: str, system_id: str, adventure: str = "") -> State:
        if not (system := game(system_id)):
            raise Refusal(f"The game must be one of: {', '.join(known.id for known in GAMES)}.", field="system")
        outcome = found(system, name, adventure, user.id, user.name, self.world)
        await self.writer.commit(outcome)
        return outcome.state

    async def invited_to(self, invite: str) -> Room:
        if not (campaign_id := await self.database.read(campaigns.invited_to, invite)):
            raise NotFound(NO_INVITE)
        return await self.get(campaign_id)

    async def join(self, room: Room, invite: str, name: str, spectator: bool = False) -> str:
        """Seat somebody new, and return the seat's token."""
        name, seat_id = clean_name(name), self.world.new_id()
        newcomer = Seat(id=seat_id, name=name, role="spectator" if spectator else "player")
        await room.run(lambda _: newcomer.model_copy(), "join", Join(invite=invite))
        return await self.database.write(tokens.mint, "seat", seat=Pass(room.state.id, seat_id, 0))
