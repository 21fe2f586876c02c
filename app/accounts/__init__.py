"""Accounts, and the tokens that prove who somebody is."""
