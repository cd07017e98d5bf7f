"""Skill pools: every skill fills its own pool of XP, by use, lessons and study."""
