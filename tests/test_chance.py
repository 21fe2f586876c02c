"""The server's own dice and ids."""

import sys
from collections import Counter

from app.live import world


def test_a_die_uses_every_pattern_of_the_systems_bits_once_and_rejects_the_spare_ones(monkeypatch):
    patterns = b"".join((top << 61).to_bytes(8, sys.byteorder) for top in range(8))
    monkeypatch.setattr(world.os, "urandom", lambda size: patterns * (size // len(patterns)))
    monkeypatch.setattr(world, "chance", world.Bulk())
    assert Counter(world.roll(6) for _ in range(6000)) == dict.fromkeys(range(1, 7), 1000)


def test_ids_differ_and_start_with_a_digit():
    ids = {world.new_id() for _ in range(5000)}
    assert (len(ids), all(one[0].isdigit() and one.isalnum() for one in ids)) == (5000, True)
