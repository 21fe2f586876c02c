"""After the session: the recap, and each seat's dice."""

from fastapi import APIRouter

router = APIRouter()
