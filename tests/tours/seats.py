def tour(t):
    gm = t.gm
    gm.do("campaign.edit", field="name", value="The Long Night")
    for _ in range(t.secret(1, 2)):
        gm.do("invite.renew")
    t.bo.do("seat.rename", name="Boris")
    late = t.game.player("Late")
    gm.do("seat.role", seat=late.id, role="gm")
    late.do("character.edit", character=t.lurker, field="sheet.notes", value=t.secret("Left", "Right"))
    gm.do("seat.role", seat=late.id, role="spectator")
    gm.do("seat.sign_out", seat=late.id)
    gm.do("seat.remove", seat=late.id)
    for clock in ("scene", "session", "adventure"):
        gm.do("clock.start", clock=clock)
        gm.do("clock.end", clock=clock)
