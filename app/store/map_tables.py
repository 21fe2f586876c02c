"""The tables of battle maps."""
