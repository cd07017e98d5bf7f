"""Chimera: risks taken in the clutch bank a bonus towards the Advancement Roll."""
