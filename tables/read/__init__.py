"""Reading the files that people save: charts, and what lists of indices and EVs share with them.

1. `sheets` turns any file into rows of text, and `spellings` knows the words in them.
2. `titled` reads rows under a header, and knows its columns by their titles and by what they hold.
3. Each reader gives its rows a meaning, and warns of its `assumptions`.

A `chart` may also lie in `grids`, whose columns may be for a `seen` hole card. `meaning` makes a
whole chart of what either layout says. The other readers are with their subjects.
"""
