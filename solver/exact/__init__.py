"""The exact engine. It shares the rules with the simulator, and no arithmetic."""
