"""What the server costs at rest, and with a thousand tables."""

import asyncio
import random
import time
from functools import partial
from statistics import median

from bench import servers
from bench.report import heading, row
from bench.servers import Server
from bench.tables import Table, new_table
from bench.work import checks, edits, typed_rolls

TABLES, EVERY = 1000, 5


def restarts(server: Server) -> float:
    def restart() -> float:
        server.kill()
        return server.start()

    return median(restart() for _ in range(7))


async def at_rest(seconds: float, only: str) -> None:
    with servers.relay() as relay, servers.tablekeep() as server:
        bare, ours = restarts(relay), restarts(server)
        heading("At rest", "Relay", "Tablekeep", "Target")
        row("Start-up to first answer", f"{bare:.2f} s", f"{ours:.2f} s ({ours / bare:.1f} times)", "4 times")
        row("Memory", f"{relay.megabytes():.0f} MB", f"{server.megabytes():.0f} MB", "100 MB")


async def play(table: Table, system: str, number: int, minutes: int) -> int:
    """An action every few seconds. Returns the last revision that was acknowledged."""
    rng, start = random.Random(number), time.monotonic()
    work = [(seat, kind(seat, system, rng)) for seat in table.seats[2:] for kind in (typed_rolls, checks, edits)]
    for turn in range(minutes * 60 // EVERY):
        await asyncio.sleep(start + (turn + number / TABLES) * EVERY - time.monotonic())
        seat, commands = rng.choice(work)
        revision: int = (await seat.act(next(commands)))["revision"]
    return revision


async def crowd(seconds: float, only: str) -> None:
    minutes = max(1, round(seconds * 2))
    with servers.tablekeep() as server:
        systems = [("space", "ladder", "d20")[number % 3] for number in range(TABLES)]
        tables = [await new_table(server, system, characters=12) for system in systems]
        playing = asyncio.gather(*map(partial(play, minutes=minutes), tables, systems, range(TABLES)))
        memory = []
        while not playing.done():
            await asyncio.wait([playing], timeout=60)
            memory.append(f"{server.megabytes():.0f}")
        acknowledged = await playing

        server.kill()
        began = time.perf_counter()
        server.start()
        for table in tables:
            await asyncio.gather(*(seat.connect() for seat in table.seats))
        await asyncio.gather(*(table.gm.act({"type": "chat.send", "text": "Back"}) for table in tables))
        back = time.perf_counter() - began
        lost = sum(table.gm.acked != last + 1 for table, last in zip(tables, acknowledged, strict=True))

        heading(f"{TABLES:,} tables, an action each every {EVERY} s for {minutes} minutes", "Result", "Target")
        row("Memory at the end of each minute", ", ".join(memory) + " MB", "flat, under 600 MB")
        row("Tables that lost anything to a kill", lost, 0)
        row(f"All {TABLES * 6:,} sockets back and playing after it", f"{back:.0f} s", "all")
