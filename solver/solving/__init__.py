"""What is the best play in each cell? `solve` for one game, and `sweep` for many."""
