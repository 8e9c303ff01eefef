"""What a match is, with a camera or without. Pure: no clock, thread or I/O, and time and chance are arguments.

`inputs` come from `seats`, and `offers` says which need the other side's consent. A `match` takes them, edits its
`record`, and leaves the play to a `controller`: the camera's referee, or the `direct` one here. Out come `events`,
which the `narrator` puts into words, and a `view` to draw.
"""
