"""Reading dice as they are typed, and searching the log."""

from fastapi import APIRouter

router = APIRouter()
