"""The files that Docker would use, without Docker: the compose file is validated, and the Caddyfile really runs."""

import json
import os
import re
import shutil
import ssl
import subprocess
from contextlib import suppress

import httpx
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from app.accounts.guesses import FAILURES_A_MINUTE
from app.settings import ROOT
from tests.conftest import require
from tests.support.postgres import free_port
from tests.support.servers import PASSWORD, wait_until


def test_the_compose_file_is_valid_and_has_no_default_password(tmp_path):
    compose = require(shutil.which("docker-compose"), "apt-get install docker-compose")

    def config(settings):
        (tmp_path / "env").write_text((ROOT / "deploy/env.example").read_text() + settings)
        command = [compose, "--env-file", tmp_path / "env", "--file", ROOT / "docker-compose.yml", "config"]
        return subprocess.run(command, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)

    unset = config("TABLEKEEP_DOMAIN=table.test\n")
    assert unset.returncode != 0
    assert "Set POSTGRES_PASSWORD" in unset.stderr
    filled_in = config("TABLEKEEP_DOMAIN=table.test\nPOSTGRES_PASSWORD=only-for-this-test\n")
    assert filled_in.returncode == 0, filled_in.stderr
    assert filled_in.stdout.count("ports:") == 1, "Only Caddy may be reachable."
    for line in re.findall(r"^COPY (.+) \S+$", (ROOT / "Dockerfile").read_text(), re.MULTILINE):
        assert all(
            (ROOT / name).exists() and f"!{name}\n" in (ROOT / ".dockerignore").read_text() for name in line.split()
        )


@pytest.fixture
def caddy(tmp_path):
    """Starts Caddy on loopback with its own certificates. Returns what trusts them, and its log."""
    program, running = require(shutil.which("caddy"), "apt-get install caddy"), []

    def start(port, *servers):
        env = {
            "HOME": str(tmp_path),
            "XDG_DATA_HOME": str(tmp_path),
            "TABLEKEEP_DOMAIN": f"localhost:{port}",
            "TABLEKEEP_UPSTREAMS": " ".join(f"127.0.0.1:{server.port}" for server in servers),
            "CADDY_OPTIONS": "local_certs\nauto_https disable_redirects\ndefault_bind 127.0.0.1",
        }
        with (log := tmp_path / "caddy.log").open("w") as output:
            command = [program, "run", "--config", ROOT / "deploy/Caddyfile"]
            running.append(subprocess.Popen(command, env=env, stdout=output, stderr=output))
        root = tmp_path / "caddy/pki/authorities/local/root.crt"

        def serving():
            assert running[0].poll() is None, log.read_text()
            with suppress(OSError, httpx.TransportError):
                trust = ssl.create_default_context(cafile=root)
                reply = httpx.get(f"https://localhost:{port}/healthz", verify=trust, trust_env=False)
                return reply.is_success and trust

        return wait_until(serving), log

    yield start
    for process in running:
        process.kill()
        process.wait()


@pytest.mark.only_on("postgres")
def test_caddy_serves_https_and_sockets_from_two_processes(new_process, caddy):
    port = free_port()
    address = f"https://localhost:{port}"
    one, two = (new_process(public_url=address, trusted_proxies="*", metrics_token="m").start() for _ in range(2))
    gm = one.account().found("d20")
    invite = gm.state()["invite"]
    trust, log = caddy(port, one, two)
    # The socket client reads and writes from two threads, and now and then hangs on TLS 1.3's late session tickets.
    trust.maximum_version = ssl.TLSVersion.TLSv1_2

    def visitor(source="127.0.0.1"):
        transport = httpx.HTTPTransport(verify=trust, local_address=source)
        return httpx.Client(base_url=address, transport=transport, headers={"origin": address}, timeout=30)

    def sockets_at(server):
        metrics = httpx.get(f"{server.url}/metrics", headers={"authorization": "Bearer m"}).text
        return float(re.search(r"^tablekeep_sockets (.+)", metrics, re.MULTILINE)[1])

    with visitor() as ada:
        joined = ada.post(f"/join/{invite}", data={"name": "Ada"})
        assert "Secure" in joined.headers["set-cookie"]
        assert "max-age" in ada.get(joined.headers["location"]).raise_for_status().headers["strict-transport-security"]
        assert ada.get("/metrics", headers={"authorization": "Bearer m"}).status_code == 404

    def socket():
        url, cookie = f"wss://localhost:{port}/campaigns/{gm.campaign}/live", joined.headers["set-cookie"].split(";")[0]
        return connect(url, ssl=trust, origin=address, additional_headers={"cookie": cookie}, proxy=None)

    def hears(listener, words):
        return any(words in frame for frame in iter(lambda: listener.recv(30), None))

    with socket() as first, socket() as second:
        wait_until(lambda: sockets_at(one) == sockets_at(two) == 1)
        first.send(json.dumps({"id": "1", "type": "chat.send", "text": "Through Caddy"}))
        assert hears(second, "Through Caddy")

        # Guesses count against the real client, whatever it claims, and not against its neighbours behind the proxy.
        with visitor("127.0.0.2") as guesser, visitor() as neighbour:
            claims = ({"x-forwarded-for": f"192.0.2.{n}"} for n in range(2 * FAILURES_A_MINUTE + 2))
            assert [guesser.get("/join/wrong", headers=claim).status_code for claim in claims][-2:] == [429, 429]
            assert neighbour.get(f"/join/{invite}").status_code == 200

        two.kill()
        gm.do("chat.send", text="One is left")
        heard = []
        for listener in (first, second):
            with suppress(ConnectionClosed):
                heard.append(hears(listener, "One is left"))
        assert heard == [True]
    for _ in range(2):
        with socket() as again:
            assert hears(again, "One is left")
    with visitor() as late:
        assert late.post("/sign-in", data={"name": "GM", "password": PASSWORD}).status_code == 303
        one.kill()
        assert late.get(f"/join/{invite}").status_code in (502, 503)
    wait_until(lambda: "http.log.error" in log.read_text())
    assert invite not in log.read_text()
