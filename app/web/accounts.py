"""The home page, signing in, and making accounts and campaigns."""

import asyncio
from dataclasses import astuple
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.responses import RedirectResponse

from app.accounts import tokens, users
from app.accounts.users import User
from app.rules.refusal import Forbidden, NotFound, Refusal
from app.store import bin, campaigns
from app.systems.registry import GAMES
from app.web.access import (
    SEAT_COOKIE,
    USER_COOKIE,
    Server,
    SignedIn,
    ThisServer,
    client_of,
    keep_cookie,
    maybe_user,
    presented,
)
from app.web.addresses import link_to
from app.web.templates import render

router = APIRouter(include_in_schema=False)
Typed = Annotated[str, Form()]


def form_page(template: str, refusal: Refusal | None = None, **context: Any) -> Response:
    """A page with a form, showing a refusal beside the field that caused it."""
    problems = {refusal.details.get("field", ""): str(refusal)} if refusal else {}
    return render(template, refusal.status if refusal else 200, problems=problems, **context)


async def home_page(
    request: Request, server: Server, user: User | None, refusal: Refusal | None = None, **typed: Any
) -> Response:
    held = await presented(request, server, *(name for name in request.cookies if name.startswith(SEAT_COOKIE)))
    seats = {astuple(token.seat)[:3] for token in held if token.seat}
    return form_page(
        "pages/home.html",
        refusal,
        user=user,
        campaigns=await server.database.read(campaigns.listings, user.id if user else None, seats),
        deleted=await server.database.read(bin.campaigns_of, user.id) if user else [],
        unclaimed=not user and await server.database.read(users.nobody_yet),
        games={game.id: game for game in GAMES},
        typed={"name": "", "start": "", "gm_invite": None} | typed,
    )


@router.get("/")
async def home(request: Request, server: ThisServer, user: Annotated[User | None, Depends(maybe_user)]) -> Response:
    return await home_page(request, server, user)


def signed_in_at_home(request: Request, secret: str) -> Response:
    response = RedirectResponse("/", 303)
    keep_cookie(request, response, USER_COOKIE, secret)
    return response


@router.post("/sign-in")
async def sign_in(request: Request, server: ThisServer, name: Typed = "", password: Typed = "") -> Response:
    try:
        async with server.guesses.hashing:
            server.guesses.check("password", client_of(request))
            if secret := await asyncio.to_thread(users.sign_in, server.database, name, password):
                return signed_in_at_home(request, secret)
            server.guesses.failed("password", client_of(request))
        raise Refusal("That name and password do not match.", field="password")
    except Refusal as refusal:
        refusal.details["field"] = "password"
        return await home_page(request, server, None, refusal, name=name)


@router.post("/sign-out")
async def sign_out(request: Request, server: ThisServer) -> Response:
    await server.database.write(tokens.revoke, tokens.digest(request.cookies.get(USER_COOKIE, "")))
    await server.rooms.access_changed()
    response = RedirectResponse("/", 303)
    response.delete_cookie(USER_COOKIE)
    return response


async def account_link(server: ThisServer, link: str) -> tokens.Token:
    if not (found := await server.database.read(tokens.find, [link], "host", "gm_invite")):
        raise NotFound(users.LINK_IS_SPENT)
    return found[0]


AccountLink = Annotated[tokens.Token, Depends(account_link)]


@router.get("/start/{link}")
async def new_account_form(token: AccountLink) -> Response:
    return form_page("pages/new_account.html", host=token.purpose == "host", name="")


@router.post("/start/{link}")
async def new_account(
    request: Request, server: ThisServer, link: str, token: AccountLink, name: Typed = "", password: Typed = ""
) -> Response:
    try:
        async with server.guesses.hashing:
            user = await asyncio.to_thread(users.create, server.database, name, password, link)
    except Refusal as refusal:
        return form_page("pages/new_account.html", refusal, host=token.purpose == "host", name=name)
    return signed_in_at_home(request, await server.database.write(tokens.mint, "sign_in", user.id))


@router.post("/gm-invites")
async def invite_gm(request: Request, server: ThisServer, user: SignedIn) -> Response:
    if not user.host:
        raise Forbidden("Only the host can invite another GM.")
    secret = await server.database.write(tokens.mint, "gm_invite")
    return await home_page(request, server, user, gm_invite=link_to(f"/start/{secret}", request, server))


@router.post("/campaigns")
async def new_campaign(
    request: Request, server: ThisServer, user: SignedIn, name: Typed = "", start: Typed = ""
) -> Response:
    """`start` is a game's id, with an adventure's after a slash."""
    system_id, _, adventure = start.partition("/")
    try:
        state = await server.rooms.found(user, name, system_id, adventure)
    except Refusal as refusal:
        return await home_page(request, server, user, refusal, name=name, start=start)
    return RedirectResponse(f"/campaigns/{state.id}", 303)
