"""A match between two tables.

`meeting` turns a code into a pair of tables. From then on each writes numbered `letters`, which its `correspondence`
keeps in a `journal` and sends over a `link`. Both work out the same `agreement` from them. The only real link is
`mailbox`, which is imported when it is needed, since its libraries are large.
"""
