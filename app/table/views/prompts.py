"""What the open cards are waiting for."""

from dataclasses import dataclass

from app.rules.action import Preview
from app.rules.card import Offer
from app.rules.log import Audience
from app.rules.refusal import Refusal
from app.table.draft import Draft
from app.table.records import OpenCard, Seat
from app.table.state import State
from app.table.views.log import line_text
from app.table.views.viewer import Viewer

ANY_PLAYER, ANY_GM = Seat(name="Player", role="player"), Seat(name="GM", role="gm")


@dataclass(slots=True)
class OfferView:
    offer: str
    character: str | None
    who: str
    seat_id: str | None
    label: str
    waits: bool
    adjustable: bool
    preview: Preview | None


@dataclass(slots=True)
class Prompt:
    card: str
    title: str
    offers: list[OfferView]

    @property
    def waits(self) -> bool:
        return any(offer.waits for offer in self.offers)


Prompts = list[tuple[Audience, Prompt]]


def all_prompts(state: State, gm: bool) -> Prompts:
    """Worked out once for all players and once for all GMs. `prompts_for` picks a viewer's own from them."""
    table, prompts = Draft(state, ANY_GM if gm else ANY_PLAYER), []
    for stored in state.all(OpenCard).values():
        entry = state.entries[stored.id]
        offers = [offer_view(table, offer) for offer in table.card(stored).open_offers(table)]
        prompts.append((entry.audience, Prompt(stored.id, line_text(entry.lines[0], gm), offers)))
    return prompts


def offer_view(table: Draft, offer: Offer) -> OfferView:
    character = table.character(offer.character) if offer.character else None
    try:
        preview = offer.preview(offer.form) if offer.preview else None
    except Refusal:
        preview = None
    return OfferView(
        offer=offer.name,
        character=offer.character,
        who=character.name if character else "",
        seat_id=character.seat_id if character else None,
        label=offer.label,
        waits=offer.waits,
        adjustable=offer.form is not None,
        preview=preview,
    )


def prompts_for(prompts: Prompts, viewer: Viewer) -> list[Prompt]:
    mine = [
        Prompt(prompt.card, prompt.title, [o for o in prompt.offers if viewer.gm or o.seat_id == viewer.seat_id])
        for audience, prompt in prompts
        if viewer.sees(audience)
    ]
    return [prompt for prompt in mine if prompt.offers]
