"""Cues to LED colours at a given time."""
