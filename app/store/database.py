"""Connecting to SQLite or PostgreSQL, and bringing its tables up to date."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Concatenate, ParamSpec, TypeVar

from pydantic_core import from_json, to_json
from sqlalchemy import URL, Connection, Engine, create_engine, event

P = ParamSpec("P")
T = TypeVar("T")


def connect(url: URL, foreign_keys: bool = True) -> Engine:
    sqlite = url.get_backend_name() == "sqlite"
    engine = create_engine(
        url,
        json_serializer=lambda value: to_json(value).decode(),
        json_deserializer=from_json,
        hide_parameters=True,
        connect_args={"timeout": 10} if sqlite else {},
    )
    if not sqlite:
        return engine

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.isolation_level = None  # The driver's own BEGIN comes too late to take the write lock.
        for pragma in ("journal_mode=WAL", "synchronous=FULL", f"foreign_keys={int(foreign_keys)}"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN" if connection.get_execution_options().get("reading") else "BEGIN IMMEDIATE")

    return engine


class Database:
    def __init__(self, url: URL) -> None:
        self.engine = connect(url)
        self.sqlite = url.get_backend_name() == "sqlite"
        # Either way, all the queries of one read see one moment.
        snapshot: dict[str, Any] = {"reading": True} if self.sqlite else {"isolation_level": "REPEATABLE READ"}
        self.reader = self.engine.execution_options(**snapshot)

    def reading(self) -> AbstractContextManager[Connection]:
        return self.reader.begin()

    def writing(self) -> AbstractContextManager[Connection]:
        return self.engine.begin()

    async def read(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await in_thread(self.reading, lambda connection: query(connection, *args, **kwargs))

    async def write(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """For accounts and tokens. A campaign changes only through the writer."""
        return await in_thread(self.writing, lambda connection: query(connection, *args, **kwargs))


async def in_thread(begin: Callable[[], AbstractContextManager[Connection]], query: Callable[[Connection], T]) -> T:
    def run() -> T:
        with begin() as connection:
            return query(connection)

    return await asyncio.to_thread(run)
