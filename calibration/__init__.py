"""Makes a profile from photos of a gridded board: where the grid lies, and what each taught tile looks like.

`calibrate.calibrate` turns photos and `layout`s into a `profile.Profile`. A reader then uses the same parts: `view` and
`register` to look from above, `light`, `evidence`, `outline` and `matching` to judge a square. It knows no game.
"""
