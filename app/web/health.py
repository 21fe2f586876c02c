"""For whoever runs the server: whether it can serve, and its metrics."""

import hmac

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from app import metrics
from app.accounts import tokens, users
from app.web.access import ThisServer, secrets_in

router = APIRouter(include_in_schema=False)


@router.get("/healthz")
async def healthz(server: ThisServer) -> Response:
    await server.database.read(users.nobody_yet)
    return PlainTextResponse("ok")


@router.get("/metrics")
async def prometheus(request: Request, server: ThisServer) -> Response:
    wanted = server.settings.metrics_token
    if not wanted or not any(hmac.compare_digest(tokens.digest(s), tokens.digest(wanted)) for s in secrets_in(request)):
        raise HTTPException(404)
    rooms = server.rooms.rooms.values()
    metrics.ROOMS.set(len(rooms))
    metrics.SOCKETS.set(sum(len(room.watchers) for room in rooms))
    return Response(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
