"""What lies on the squares of a top view: `survey` says which are occupied, and `matching` by what."""
