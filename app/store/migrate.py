"""Running Alembic at start-up."""

from collections.abc import Callable

from sqlalchemy import URL, Connection, func, inspect, select, text

from app.settings import ROOT
from app.store.database import connect

LOCK = 0x7AB1E
# A migration's file starts with its revision. Asking Alembic instead would slow every start by importing it.
REVISIONS = sorted(file.name.partition("_")[0] for file in (ROOT / "migrations" / "versions").glob("[0-9]*.py"))


class CannotMigrate(Exception):
    pass


def revision_of(connection: Connection) -> str | None:
    known = inspect(connection).has_table("alembic_version")
    return connection.scalar(text("SELECT version_num FROM alembic_version")) if known else None


def migrate(url: URL, to: str = REVISIONS[-1], before: Callable[[], object] = lambda: None) -> None:
    """`before` is called if there are tables, and they are about to change."""
    # On SQLite, altering a table rebuilds it, and with foreign keys on that would delete its children.
    engine = connect(url, foreign_keys=False)
    try:
        with engine.begin() as connection:
            sqlite = connection.dialect.name == "sqlite"
            if not sqlite:
                connection.execute(select(func.pg_advisory_xact_lock(LOCK)))  # Several processes may start at once.
            if (current := revision_of(connection)) == to:
                return
            if current and current not in REVISIONS:
                raise CannotMigrate(
                    "This database was made by a newer Tablekeep. It has not been touched: upgrade first."
                )
            if current:
                before()
            upgrade(connection, to)
            if sqlite and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise CannotMigrate("The upgrade would break a link between tables, so it has been rolled back.")
    finally:
        engine.dispose()


def upgrade(connection: Connection, to: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(ROOT / "migrations").replace("%", "%%"))
    command.upgrade(config, to)
