"""Logs of play: dealt (`deal`, `cases`), or followed card by card (`ranks`, `patterns`)."""
