"""The address that other people should use to reach this server."""

from ipaddress import IPv4Address

import ifaddr
from starlette.requests import HTTPConnection

from app.web.access import Server

LOOPBACK = ("localhost", "127.0.0.1", "::1", "0.0.0.0")
VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "vethernet")


def home_addresses(host: str, port: int) -> list[str]:
    """Where the home network can reach a server that listens on `host`, the likeliest first."""
    if host not in ("0.0.0.0", "::"):
        return [] if host in LOOPBACK else [f"http://{f'[{host}]' if ':' in host else host}:{port}"]
    found = [
        (adapter.nice_name.lower().startswith(VIRTUAL), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not (IPv4Address(ip.ip).is_loopback or IPv4Address(ip.ip).is_link_local)
    ]
    return [f"http://{address}:{port}" for _, _, address in sorted(found)]


def link_to(path: str, request: HTTPConnection, server: Server) -> dict[str, str | bool]:
    """A link to hand out, and whether it would work only on this computer."""
    local = request.url.hostname in LOOPBACK
    better = server.settings.address or (server.home_address if local else None)
    return {"link": (better or str(request.base_url).rstrip("/")) + path, "only_here": local and not better}
