"""Portraits and the pictures in notes."""

from fastapi import APIRouter

router = APIRouter()
