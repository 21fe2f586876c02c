"""What is waiting to go out on one socket. A client that stops reading is dropped, and delays nobody."""

import asyncio
from collections.abc import Awaitable, Callable

from app import metrics

MOST_WAITING = 4_000_000
"""Characters, not counting the frame that is on its way."""
NO_SEAT, START_AFRESH, TOO_MANY, BROKEN, LATER = 4403, 4409, 4429, 1011, 1013


class Outbox:
    def __init__(self, when_closed: Callable[[], None]) -> None:
        self.when_closed = when_closed
        self.frames: list[str] = []
        self.size = 0
        self.loop = asyncio.get_running_loop()
        self.woken = self.loop.create_future()
        self.close_code: int | None = None

    def put(self, frame: str) -> None:
        if self.close_code:
            return
        if self.size > MOST_WAITING:
            metrics.STALLED.inc()
            self.close(LATER)
            return
        self.frames.append(frame)
        self.size += len(frame)
        self.wake()

    def close(self, code: int) -> None:
        if not self.close_code:
            self.close_code = code
            self.frames.clear()
            self.wake()
            # Soon rather than now, because the room may be half-way through its watchers.
            self.loop.call_soon(self.when_closed)

    def wake(self) -> None:
        if not self.woken.done():
            self.woken.set_result(None)

    async def drain(self, send: Callable[[str], Awaitable[None]]) -> int:
        """Send frames until closed, and return the code to close with."""
        while not self.close_code:
            await self.woken
            while self.frames:
                self.size -= len(self.frames[0])
                await send(self.frames.pop(0))
            self.woken = self.loop.create_future()
        return self.close_code
