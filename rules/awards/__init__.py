"""Awards and counters: what is added to a sheet in play, for one or for the party."""
