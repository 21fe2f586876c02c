"""What Prometheus is told. Nothing here names a campaign, a seat or a kind of command, such as the safety card."""

from prometheus_client import Counter, Gauge, Histogram

COMMANDS = Counter("tablekeep_commands", "Commands, by what became of them.", ["result"])
SAVED, REFUSED, NOT_SAVED = (COMMANDS.labels(result) for result in ("saved", "refused", "not_saved"))
COMMITS = Histogram(
    "tablekeep_commit_seconds", "The time to save one batch of commands.", buckets=(0.001, 0.005, 0.025, 0.1, 0.5, 2.5)
)
STALLED = Counter("tablekeep_stalled_sockets", "Sockets dropped because they had stopped reading.")
WRONG_GUESSES = Counter("tablekeep_wrong_guesses", "Wrong passwords and invites.", ["what"])
ROOMS = Gauge("tablekeep_rooms", "Campaigns in memory.")
SOCKETS = Gauge("tablekeep_sockets", "Open sockets.")
