"""The referee for Battle for the Island: it sees the table, judges the play, lights the squares and keeps the log."""
