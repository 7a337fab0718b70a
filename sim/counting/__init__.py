"""Dealing to a counter: the count as look-up tables, wonging, and the survey that finds indices."""
