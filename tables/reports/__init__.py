"""What is said of each of the core's results: its report, its JSON, and its rows and pictures."""
