"""The odds of each wager: `side_odds` and `par_sheet`."""
