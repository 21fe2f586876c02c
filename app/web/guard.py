"""Refuses cross-site requests and sockets, and adds the security headers. Plain ASGI, which costs next to nothing."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.web.errors import answer, too_large

HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
    "object-src 'none'",
    # With no-referrer, browsers send `Origin: null` on the site's own forms.
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, sockets: ASGIApp, address: str | None) -> None:
        self.app, self.sockets, self.address = app, sockets, address

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
        elif scope["type"] == "http":
            await self.request(scope, receive, send)
        elif self.same_site(scope):
            await self.sockets(scope, receive, send)
        else:
            await send({"type": "websocket.close"})

    async def request(self, scope: Scope, receive: Receive, send: Send) -> None:
        reworded: Response | None = None

        async def send_with_headers(message: Message) -> None:
            nonlocal reworded
            if message["type"] == "http.response.start":
                # Starlette answers too long a body in plain text, which no exception handler can replace.
                if message["status"] == 413 and Headers(scope=message)["content-type"].startswith("text/plain"):
                    reworded = answer(Request(scope), 413, too_large(scope), {})
                    message["headers"] = reworded.raw_headers
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send({**message, "body": reworded.body} if reworded and "body" in message else message)

        if self.same_site(scope):
            await self.app(scope, receive, send_with_headers)
        else:
            refusal = JSONResponse({"error": "That request came from another site."}, 403)
            await refusal(scope, receive, send_with_headers)

    def same_site(self, scope: Scope) -> bool:
        """Over plain http browsers send no Sec-Fetch-Site, so this goes by Origin."""
        if scope.get("method") in ("GET", "HEAD", "OPTIONS"):
            return True
        headers = Headers(scope=scope)
        if headers.get("authorization", "").lower().startswith("bearer "):
            return True  # Cookies are then ignored, and another site's page cannot set this header.
        if (origin := headers.get("origin")) is None:
            # Browsers name the origin of every POST and socket, so this is a script. A socket's needs a bearer token.
            return scope["type"] == "http" and headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        public = urlsplit(self.address).netloc if self.address else None
        return origin.partition("://")[2] in (headers.get("host"), public)
