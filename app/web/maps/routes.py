"""Uploading maps, and serving what a viewer may see of them."""

from fastapi import APIRouter

router = APIRouter()
