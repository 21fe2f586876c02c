"""Battle maps over HTTP."""
