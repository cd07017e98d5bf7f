"""The `sennight` commands, and what they share."""
