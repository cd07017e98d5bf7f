"""A campaign in memory: its records, what must hold of them, and who may see them."""
