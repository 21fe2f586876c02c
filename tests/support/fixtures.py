"""Makes the files in tests/fixtures/ for today's schema and archive format. Those that exist are never made again."""

from pathlib import Path
from tempfile import TemporaryDirectory

from app.store import backups
from app.store.archive.contents import VERSION
from app.store.migrate import REVISIONS
from app.systems.registry import GAMES
from tests.support.populated import export, populate
from tests.support.servers import Threaded

FOLDER = Path(__file__).parent.parent / "fixtures"


def main():
    with TemporaryDirectory() as scratch:
        server = Threaded(Path(scratch), command_rate=0, database_url="")
        account = server.account()
        for game in GAMES:
            archive = export(populate(account, game.id).gm)
            if not (path := FOLDER / f"archive-{VERSION}-{game.id}.zip").exists():
                path.write_bytes(archive)
        server.stop()
        if not (path := FOLDER / f"backup-{REVISIONS[-1]}.zip").exists():
            backups.back_up(server.settings, path)
            path.chmod(0o644)


if __name__ == "__main__":
    main()
