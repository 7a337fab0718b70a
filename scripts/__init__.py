"""The `bjlab` command and the benchmark. They parse, call and print, and compute nothing."""
