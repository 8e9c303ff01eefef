"""Who sits in a seat: a `person` at this table, the `computer`, or a `distant` table. Each is a kind of `player`.

`seats` holds the two, and takes every input to the match. `coach` asks the engine, and `guide` asks a person to move
tiles that are not theirs to choose. A new kind of player is a subclass of `Player`, and a line in `seats.seat_players`.
"""
