"""The classic studies and Gymnasium: their kinds of result, their reports and their pictures."""
