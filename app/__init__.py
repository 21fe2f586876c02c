"""Tablekeep: a virtual tabletop for rules-light games."""
