"""The die in the tray."""
