"""The rules of Battle for the Island, free of cameras, clocks and files."""
