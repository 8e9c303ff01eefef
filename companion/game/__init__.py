"""What a match is, with a camera or without: its record, the inputs that it takes, the events that it gives, and the
view that outputs draw. A `Controller` runs one: the camera's referee, or the `DirectController` here.
Pure: no clock, thread or I/O, and time and chance are arguments.
"""
