"""Side bets and par sheets: their vocabulary, their kinds of result and their reports."""
