"""Charts, lists of indices, tables of EVs and logs of play, as people save them.

1. `sheets` turns any file into rows of text, and `spellings` knows the words in them.
2. `titled` finds a header's columns, by their titles and by what they hold.
3. Each reader gives its rows a meaning, and warns of its `assumptions`.

For a chart, `layouts`, `lines` and `seen` find what is said of each cell, `meaning` and `added`
make a chart of that, and `choice` picks among a workbook's sheets. A `log` may be too long to
hold, so `records` streams it.
"""
