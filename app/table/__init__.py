"""A campaign: its state, the commands that change it, and what each viewer may see of it."""
