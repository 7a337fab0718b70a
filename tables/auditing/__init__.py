"""Auditing an engine: logs of play in and out, tables of EVs, and an audit's result."""
