"""The safety card. Neither raising it nor resuming can be undone."""

from typing import Literal

from app.rules.action import Action
from app.table.draft import Draft


class Raise(Action):
    """Pause the table until a GM resumes. Nothing records who sent this."""

    least_role, undone_by = "spectator", "nobody"
    anonymous = works_while_paused = True

    type: Literal["safety.raise"] = "safety.raise"

    def run(self, table: Draft) -> None:
        if not table.campaign.paused:
            table.change(table.campaign).paused = True
            table.say("The safety card is raised. The table is paused.", tone="mixed")


class Resume(Action):
    """Carry on after the safety card."""

    least_role, undone_by = "gm", "nobody"

    type: Literal["safety.resume"] = "safety.resume"

    def run(self, table: Draft) -> None:
        if table.campaign.paused:
            table.change(table.campaign).paused = False
            table.say("Play resumes.", tone="quiet")


COMMANDS = [Raise, Resume]
