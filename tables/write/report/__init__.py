"""Reports: what is said of a result, and each medium that can draw it.

`parts.py` has the blocks that a report is made of, and `document.py` has `Report`. Each other file
draws any list of blocks on one medium.
"""
