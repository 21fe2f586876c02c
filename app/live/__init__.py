"""Campaigns in play: their rooms, and who is watching them."""
