import os
import shutil

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from app.settings import Settings
from app.store import schema
from app.store.database import Database
from app.store.migrate import migrate
from tests.support.browsers import HOST, People
from tests.support.game import Game
from tests.support.servers import Process, Threaded

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


def require(found, install):
    """Skip a test whose program is missing, except in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Install it with: {install}")
    return found


@pytest.fixture(scope="session")
def blank_database(tmp_path_factory):
    settings = Settings(data=tmp_path_factory.mktemp("blank"), database_url="")
    migrate(settings.database)
    database = Database(settings.database)
    with database.writing() as connection:
        connection.execute(
            schema.users.insert().values(id="user", name="GM", name_key="gm", password_hash="", host=True)
        )
    database.engine.dispose()
    return settings.database


@pytest.fixture
def new_game(blank_database, tmp_path):
    """Makes a `Game` of any system, each in a database of its own."""
    opened = []

    def make(system, **options):
        copy = shutil.copy(blank_database.database, tmp_path / f"game-{len(opened)}.db")
        opened.append(Database(blank_database.set(database=str(copy))))
        return Game(opened[-1], system, **options)

    yield make
    for database in opened:
        database.engine.dispose()


@pytest.fixture
def server(tmp_path, caplog):
    running = Threaded(tmp_path / "data", command_rate=0)
    yield running
    running.stop()
    assert not [record for record in caplog.get_records("call") if record.exc_info], "The server logged a crash."


@pytest.fixture
def new_process(tmp_path):
    """Makes a `tablekeep serve` that has yet to be started."""
    made = []

    def make(data=tmp_path / "data", **settings):
        made.append(Process(data, **settings))
        return made[-1]

    yield make
    for process in made:
        if hasattr(process, "process"):
            process.kill()


@pytest.fixture(scope="module")
def browser():
    """For a module and not the session, because Playwright keeps an event loop running until it stops."""
    names = ("chromium", "chromium-browser", "google-chrome")
    program = require(next(filter(None, map(shutil.which, names)), None), "apt-get install chromium")
    with sync_playwright() as playwright:
        flags = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1", "--no-proxy-server", "--disable-gpu"]
        chromium = playwright.chromium.launch(executable_path=program, args=flags)
        yield chromium
        chromium.close()


@pytest.fixture
def people(browser):
    everyone = People(browser)
    yield everyone
    for context in everyone.contexts:
        context.close()
    assert not everyone.errors
