"""Every failure becomes a sentence: JSON for the API, a fragment for htmx, and otherwise a page."""

import logging

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy.exc import InterfaceError, OperationalError
from starlette.exceptions import HTTPException

from app.rules.refusal import Refusal, TryAgain, explain
from app.web.templates import render

logger = logging.getLogger(__name__)
SENTENCES = {404: "There is nothing at this address.", 413: "That is too large to accept."}


def answer(request: Request, status: int, sentence: str, details: dict[str, object]) -> Response:
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": sentence, **details}, status)
    template = "problem.html" if "hx-request" in request.headers else "pages/error.html"
    return render(template, status, status=status, sentence=sentence)


async def refused(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        response = answer(request, error.status_code, SENTENCES.get(error.status_code, error.detail), {})
        response.headers.update(error.headers or {})
        return response
    if isinstance(error, RequestValidationError):
        error = explain(error.errors()[0])
    if not isinstance(error, Refusal):
        logger.error("The database is out of reach: %s", error)
        error = TryAgain("The server cannot reach its database just now. Try again in a moment.")
    return answer(request, error.status, str(error), error.details)


def answer_failures(app: FastAPI) -> None:
    for failure in (Refusal, HTTPException, RequestValidationError, OperationalError, InterfaceError):
        app.add_exception_handler(failure, refused)
