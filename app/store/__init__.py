"""The database: its tables, loading, and the one writer."""

from app.store import map_tables, schema

__all__ = ["map_tables", "schema"]
