"""Who may come in, and who sits at which table."""
