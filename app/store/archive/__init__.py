"""One campaign as a zip. docs/archive.md describes the format."""
