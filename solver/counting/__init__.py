"""Card counting: effects of removal, indices, play by the count, bet ramps and choosing a game."""
