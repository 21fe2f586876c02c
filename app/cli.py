"""The `tablekeep` command."""

import logging
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click
from pydantic import ValidationError
from sqlalchemy.exc import ArgumentError, DBAPIError

from app.accounts import tokens, users
from app.rules.refusal import Refusal
from app.settings import Settings
from app.store.database import Database
from app.store.migrate import CannotMigrate, migrate


@contextmanager
def opened() -> Iterator[tuple[Settings, Database]]:
    """The settings and an up-to-date database. What goes wrong inside becomes a sentence."""
    try:
        settings = Settings()
        settings.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        migrate(settings.database)
        database = Database(settings.database)
        try:
            yield settings, database
        finally:
            database.engine.dispose()
    except ValidationError as error:
        first = error.errors()[0]
        raise click.ClickException(f"TABLEKEEP_{str(first['loc'][0]).upper()}: {first['msg']}.") from None
    except ArgumentError as error:
        raise click.ClickException(f"TABLEKEEP_DATABASE_URL: {error}.") from None
    except ModuleNotFoundError as error:
        raise click.ClickException(f'{error}. For PostgreSQL, install with: pip install ".[postgres]"') from None
    except DBAPIError as error:
        raise click.ClickException(f"The database cannot be used: {error.orig}") from None
    except (Refusal, CannotMigrate, OSError) as error:
        raise click.ClickException(str(error)) from None


@click.group()
@click.version_option(package_name="tablekeep")
def tablekeep() -> None:
    """A virtual tabletop for rules-light games."""


@tablekeep.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets your home network in.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
def serve(host: str, port: int) -> None:
    """Bring the database up to date, then serve."""
    # Imported here, so that the other commands start quickly.
    from app.main import server_for
    from app.web.addresses import home_addresses

    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    with opened() as (settings, database):
        try:
            listener = socket.create_server(
                (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
            )
        except OSError as error:
            raise click.ClickException(
                f"Cannot listen on {host}:{port} ({error.strerror}). Try another --port."
            ) from None
        port = listener.getsockname()[1]
        others = home_addresses(host, port)
        here = (
            others[0]
            if others and host not in ("0.0.0.0", "::")
            else f"http://{'[::1]' if ':' in host else '127.0.0.1'}:{port}"
        )
        click.echo(f"Tablekeep is at {settings.address or here}")
        if others and not settings.address:
            click.echo(f"Others on your network use {' or '.join(others)}")
        elif not settings.address:
            click.echo("Only this computer can reach it. For your home network, add: --host 0.0.0.0")
        click.echo(f"Its data is in {settings.folder}")
        with database.writing() as connection:
            link = tokens.mint(connection, "host") if users.nobody_yet(connection) else None
        if link:
            click.echo(f"\nOpen this link once, to make your account:\n\n    {settings.address or here}/start/{link}\n")
    server_for(settings, others[0] if others else None).run([listener])


@tablekeep.group()
def user() -> None:
    """Accounts that can run campaigns."""


password_option = click.option("--password-stdin", is_flag=True, help="Read the password from standard input.")


def read_password(from_stdin: bool) -> str:
    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True))


@user.command("add")
@click.argument("name")
@password_option
def add_user(name: str, password_stdin: bool) -> None:
    """Make an account. The first one is the host's."""
    with opened() as (_, database):
        click.echo(f"Made the account {users.create(database, name, read_password(password_stdin)).name}.")


@user.command("password")
@click.argument("name")
@password_option
def reset_password(name: str, password_stdin: bool) -> None:
    """Set a new password, and revoke the account's sign-ins and API tokens."""
    with opened() as (_, database):
        users.reset_password(database, name, read_password(password_stdin))
    click.echo(f"{name} has a new password.")


@user.command("token")
@click.argument("name")
def new_token(name: str) -> None:
    """Print a new API token for an account."""
    with opened() as (_, database), database.writing() as connection:
        secret = tokens.mint(connection, "api", users.by_name(connection, name).id)
    click.echo(secret)
