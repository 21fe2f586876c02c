"""Battle maps: tokens, walls, drawings and fog. Every place is in pixels of the map, from its top left."""
