"""Mark and roll: roll under a score to mark it, and later over it to raise it."""
