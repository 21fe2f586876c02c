"""A PostgreSQL of the tests' own, on loopback, in a folder that is thrown away."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psycopg


def programs():
    """The folder that holds initdb. Debian keeps it off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


class Postgres:
    def __init__(self, durable=False):
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        self.folder, self.port, self.numbers = Path(tempfile.mkdtemp(prefix="tablekeep-pg-")), free_port(), count()
        self.password, self.durable = secrets.token_hex(), durable
        (self.folder / "password").write_text(self.password)
        if self.user:
            shutil.chown(self.folder, self.user)
        self.run("initdb", "-U", "tablekeep", "--pwfile=password", "-A", "password", "-E", "UTF8", "--locale=C", "-N")
        self.start()

    def run(self, program, *args):
        command = [programs() / program, "-D", self.folder / "data", *args]
        done = subprocess.run(command, user=self.user, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k '' -c fsync={'on' if self.durable else 'off'}"
        self.run("pg_ctl", "start", "--wait", "--log", "log", "-o", options)

    def stop(self):
        self.run("pg_ctl", "stop", "--mode", "immediate")

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)

    def url(self, name):
        return f"postgresql://tablekeep:{self.password}@127.0.0.1:{self.port}/{name}"

    def sql(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def new_database(self):
        """The URL of an empty one."""
        name = f"test{next(self.numbers)}"
        self.sql(f"CREATE DATABASE {name}")
        return self.url(name)

    def drop(self, url):
        self.sql(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")
