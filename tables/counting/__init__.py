"""Card counting: its vocabulary, its kinds of result, its reader and its reports."""
