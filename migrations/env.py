"""Alembic's entry point. `tablekeep serve` hands it a connection; the `alembic` command uses the settings."""

from alembic import context
from sqlalchemy import Connection

from app.settings import Settings
from app.store.database import connect
from app.store.schema import metadata


def run(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata, render_as_batch=True, transactional_ddl=True)
    with context.begin_transaction():
        context.run_migrations()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    with connect(Settings().database, foreign_keys=False).begin() as own:
        run(own)
