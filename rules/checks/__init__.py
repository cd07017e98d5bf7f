"""Skill checks: resolving them, asking players for them, and keeping them secret."""
