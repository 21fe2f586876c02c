"""A campaign in play. Its commands run one at a time, and nobody hears of one until it is on disk."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from sqlalchemy.exc import IntegrityError, SQLAlchemyError

from app.accounts.tokens import Pass
from app.rules.action import Action
from app.rules.log import Entry
from app.rules.refusal import NotFound, Refusal, TooFast, TryAgain
from app.store import campaigns, journal, log
from app.store.database import Database
from app.store.rows import Overtaken
from app.store.writer import Writer
from app.table import engine
from app.table.draft import NO_PAST, World
from app.table.journal import Past, Receipt
from app.table.records import NOBODY, Seat
from app.table.state import State
from app.table.views.viewer import Viewer

logger = logging.getLogger(__name__)
BURST_SECONDS = 15
NOT_SAVED = "The server could not save that just now. It will be tried again."


class Watcher(Protocol):
    """A connection that follows the room."""

    seat: Pass
    viewer: Viewer
    present: bool
    """Whether it shows its seat as connected."""

    def follow(self, entries: Sequence[Entry]) -> None:
        """Send what has changed: these entries, and whatever differs in the room's state."""

    def start_log_afresh(self, page: log.LogPage) -> None: ...


@dataclass(slots=True)
class Result:
    receipt: Receipt
    entries: list[Entry]


def seat_of(state: State, seat: Pass) -> Seat:
    found = state.all(Seat).get(seat.seat_id)
    if not found or found.removed or found.generation != seat.generation:
        raise NotFound(campaigns.NO_CAMPAIGN)
    return found


class Room:
    def __init__(self, state: State, database: Database, writer: Writer, world: World, rate: float) -> None:
        self.state, self.database, self.writer, self.world, self.rate = state, database, writer, world, rate
        self.lock = asyncio.Lock()
        self.watchers: list[Watcher] = []
        self.online: frozenset[str] = frozenset()
        self.allowances: dict[str, float] = {}
        self.last_used = time.monotonic()
        self.in_doubt = False
        """A commit may or may not have landed, so the database must be asked before the state is trusted."""

    async def play(self, seat: Pass, command_id: str, action: Action) -> Result:
        self.pace(seat)
        if action.anonymous:
            seat_of(self.state, seat)
            return await self.run(lambda _: NOBODY, command_id, action)
        return await self.run(lambda state: seat_of(state, seat), command_id, action)

    async def run(self, find_seat: Callable[[State], Seat], command_id: str, action: Action) -> Result:
        async with self.lock:
            try:
                if self.in_doubt:
                    await self.catch_up()
                while not (result := await self.attempt(find_seat(self.state), command_id, action)):
                    await self.catch_up()
            except SQLAlchemyError as error:
                logger.error("Could not save a command: %s", error)
                raise TryAgain(NOT_SAVED) from error
            return result

    async def attempt(self, seat: Seat, command_id: str, action: Action) -> Result | None:
        """None if another process has moved the campaign on.

        A repeat is looked for only once the command has been refused or its id has clashed, which saves every
        other command a query.
        """
        try:
            past = await self.recall(seat, action)
            play = partial(engine.play, self.state, seat, command_id, action, self.world, past)
            outcome = await asyncio.to_thread(play) if action.heavy else play()
            self.in_doubt = True
            await self.writer.commit(outcome)
        except Overtaken:
            return None
        except (Refusal, IntegrityError):
            self.in_doubt = False
            if await self.database.read(campaigns.revision_of, self.state.id) != self.state.revision:
                return None
            if first := await self.database.read(journal.first_result, self.state.id, seat.id, command_id):
                return Result(*first)
            raise
        self.state, self.in_doubt = outcome.state, False
        self.tell(outcome.entries)
        return Result(outcome.receipt, outcome.entries)

    async def recall(self, seat: Seat, action: Action) -> Past:
        if not (recall := getattr(action, "recall", None)):
            return NO_PAST
        return await self.database.read(journal.recall, self.state.id, seat, recall())

    def pace(self, seat: Pass) -> None:
        """Each command books 1/rate of a second, and a seat may book a little ahead."""
        if self.rate:
            now = time.monotonic()
            booked = max(now, self.allowances.get(seat.seat_id, now))
            if booked > now + BURST_SECONDS:
                raise TooFast(f"That is more than {self.rate:g} commands a second. Slow down a little.")
            self.allowances[seat.seat_id] = booked + 1 / self.rate

    def tell(self, entries: Sequence[Entry]) -> None:
        for watcher in self.watchers:
            watcher.follow(entries)

    async def refresh(self) -> None:
        """Take in what another process has saved, if anything."""
        if await self.database.read(campaigns.revision_of, self.state.id) != self.state.revision:
            async with self.lock:
                await self.catch_up()

    async def catch_up(self) -> None:
        state = await self.database.read(campaigns.load, self.state.id)
        since, self.in_doubt = self.state.revision, True
        missed = [await self.missed(watcher, since) for watcher in list(self.watchers)]
        self.state, self.in_doubt = state, False
        for send in missed:
            send()

    async def missed(self, watcher: Watcher, since: int) -> Callable[[], None]:
        entries = await self.database.read(log.changed_since, self.state.id, watcher.viewer, since)
        if entries is not None:
            return lambda: watcher.follow(entries)
        page = await self.database.read(log.page, self.state.id, watcher.viewer)
        return lambda: watcher.start_log_afresh(page)

    async def watch(self, watcher: Watcher, after: int) -> None:
        async with self.lock:
            send = await self.missed(watcher, after) if after < self.state.revision else None
            self.watchers.append(watcher)
            if send:
                send()
            self.count_heads()

    def leave(self, watcher: Watcher) -> None:
        if watcher in self.watchers:
            self.watchers.remove(watcher)
            self.last_used = time.monotonic()
            self.count_heads()

    def count_heads(self) -> None:
        self.online = frozenset(watcher.seat.seat_id for watcher in self.watchers if watcher.present)
        self.tell(())
