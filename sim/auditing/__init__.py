"""Rounds written down as a log: dealt from shuffled shoes, or stacked to cover every case."""
