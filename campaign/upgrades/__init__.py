"""Steps that bring what an earlier version stored up to date.

Nothing else knows the old shapes.
"""
