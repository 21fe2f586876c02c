"""One character, saved to and loaded from a file."""

from fastapi import APIRouter

router = APIRouter()
