"""Makes a profile from photos of a gridded board: where the grid lies, and what each taught tile looks like.

`calibrate` turns photos and `layout`s into a profile, which it checks by reading those photos with `companion.vision`.
`box` works the layouts out from the counts of the tiles, and `printed` needs neither for our own set. `find_leds` maps
an LED strip to the squares. Nothing here knows how the game is played.
"""
