"""Draws procedural dice and trains the two networks of `companion.vision.die` on them. Not part of the product."""
