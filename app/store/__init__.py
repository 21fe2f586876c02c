"""The database: its tables, loading, and the one writer."""
