"""Dice Ladder: two dice that grow with skill, tiers of success, and twelve pips."""
