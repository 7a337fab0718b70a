"""Is this table right? `table.py` has `check`, and the other files each do one part of it."""
