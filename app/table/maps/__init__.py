"""Battle maps: scenes, tokens, walls and fog."""
