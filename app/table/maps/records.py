"""The records of a map."""

from app.rules.fields import Record

RECORDS: list[type[Record]] = []
