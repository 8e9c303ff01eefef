"""Counts what the referee's costs come from, and measures the result, in the virtual table's family games."""
