"""Auditing another engine. `verdict` reads its log once, into a `tally`, and gives the answer.

The rules   `replay` follows each round: the `player`'s side, the dealer's, and then `payouts`.
            `findings` gathers the faults, `explaining` looks for their one cause, and `layouts`
            for rows that are not rounds.
The cards   `fairness` tests the sums that the kernels in `sim.auditing` keep.
The play    `values` prices it.

`dealing` writes such a log, and `ev_tables` checks someone else's EVs.
"""
