"""The error that a person can cure."""


class BadInput(Exception):
    """A file, flag or device cannot be used. The text names the cause and the cure; commands print it and exit 2."""


class NewerFormat(BadInput):
    """Something was stored by a later release. It is refused, since passing it over could lose it."""
