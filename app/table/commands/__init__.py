"""Every command that is not particular to a game, by feature."""
