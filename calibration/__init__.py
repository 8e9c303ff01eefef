"""Makes a profile from photos of a gridded board: where the grid lies, and what each taught tile looks like."""
