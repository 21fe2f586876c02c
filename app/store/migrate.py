"""Running Alembic at start-up."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, func, select

from app.settings import ROOT
from app.store.database import connect

LOCK = 0x7AB1E


class CannotMigrate(Exception):
    pass


def migrate(url: URL) -> None:
    config = Config()
    config.set_main_option("script_location", str(ROOT / "migrations").replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    # On SQLite, altering a table rebuilds it, and with foreign keys on that would delete its children.
    engine = connect(url, foreign_keys=False)
    try:
        with engine.begin() as connection:
            sqlite = connection.dialect.name == "sqlite"
            if not sqlite:
                connection.execute(select(func.pg_advisory_xact_lock(LOCK)))  # Several processes may start at once.
            current = MigrationContext.configure(connection).get_current_revision()
            if current and current not in known:
                raise CannotMigrate(
                    "This database was made by a newer Tablekeep. It has not been touched: upgrade first."
                )
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
            changed = MigrationContext.configure(connection).get_current_revision() != current
            if sqlite and changed and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise CannotMigrate("The upgrade would break a link between tables, so it has been rolled back.")
    finally:
        engine.dispose()
