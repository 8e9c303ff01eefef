"""Measures this computer on the virtual table, so that an owner learns whether it keeps up.

`suite.measure` yields each `Figure`, beside its baseline from the same run.
"""

from companion.bench.figure import Figure

__all__ = ["Figure"]
