"""The tables of battle maps."""

from sqlalchemy import JSON, Boolean, Double, Integer, Text

from app.store.schema import records, required

maps = records(
    "maps",
    *required(name=Text, width=Integer, height=Integer, picture=Text, shown=Boolean),
    *required(grid=Text, lines=Boolean, step=Double, origin=JSON, scale=Double, unit=Text, fog=Text, sight=Integer),
)

map_fogs = records("map_fogs", *required(fog=Text))

map_walls = records("map_walls", *required(walls=JSON))

map_doors = records("map_doors", *required(map_id=Text, line=JSON, open=Boolean, locked=Boolean))

map_tokens = records(
    "map_tokens",
    *required(map_id=Text, character_id=Text, place=JSON, size=Double, hidden=Boolean, turn=Text, movement=Double),
)

map_drawings = records("map_drawings", *required(map_id=Text, seat_id=Text, points=JSON, text=Text, private=Boolean))

map_pointers = records("map_pointers", *required(opened=Text, pinged=Text, place=JSON, pings=Integer))
