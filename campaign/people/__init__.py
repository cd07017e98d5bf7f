"""Who may come in, and who has a seat in which campaign."""
