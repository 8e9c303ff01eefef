"""Readings and inputs in, events out."""
