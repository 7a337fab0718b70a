"""`bjlab side` and `bjlab par`."""
