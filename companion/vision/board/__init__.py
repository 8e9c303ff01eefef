"""Where the board lies in a picture, and the top view of it from above."""
