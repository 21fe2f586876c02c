"""Who is looking."""

from typing import NamedTuple

from app.rules.log import GM, Audience
from app.table.records import Seat


class Viewer(NamedTuple):
    seat_id: str
    gm: bool
    in_person: bool = True
    """False when a GM looks through this seat, which leaves out what the seat keeps from the GM."""

    @classmethod
    def of(cls, seat: Seat, in_person: bool = True) -> "Viewer":
        return cls(seat.id, seat.role == "gm", in_person)

    def sees(self, audience: Audience) -> bool:
        if audience is None:
            return True
        if GM in audience:
            return self.gm or self.seat_id in audience
        return self.in_person and self.seat_id in audience
