"""Static files, under a path that changes with their content so that browsers can keep them for good."""

import hashlib
from typing import Any

from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from app.settings import ROOT

FOLDER = ROOT / "static"
VERSION = hashlib.sha256(b"".join(f.read_bytes() for f in sorted(FOLDER.rglob("*")) if f.is_file())).hexdigest()[:10]
PREFIX = f"/static/{VERSION}"


def static_url(path: str) -> str:
    return f"{PREFIX}/{path}"


class KeptForGood(StaticFiles):
    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        return response


def static_files() -> ASGIApp:
    return GZipMiddleware(KeptForGood(directory=FOLDER))
