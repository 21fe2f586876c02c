"""What is waiting to go out on one socket. A client that stops reading is dropped, and delays nobody."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

MOST_WAITING = 8_000_000
"""Characters. Far more than the largest first frame."""
TOO_SLOW = 1013


class Outbox:
    def __init__(self) -> None:
        self.frames: deque[str] = deque()
        self.size = 0
        self.wake = asyncio.Event()
        self.close_code: int | None = None

    def put(self, frame: str) -> None:
        if self.close_code:
            return
        if self.size > MOST_WAITING:
            self.close(TOO_SLOW)
            return
        self.frames.append(frame)
        self.size += len(frame)
        self.wake.set()

    def close(self, code: int) -> None:
        self.close_code = self.close_code or code
        self.frames.clear()
        self.wake.set()

    async def drain(self, send: Callable[[str], Awaitable[None]]) -> int:
        """Send frames until closed, and return the code to close with."""
        while not self.close_code:
            await self.wake.wait()
            self.wake.clear()
            while self.frames:
                frame = self.frames.popleft()
                self.size -= len(frame)
                await send(frame)
        return self.close_code
