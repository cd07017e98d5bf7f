"""Telling open pages when their campaign has changed."""
