"""The table page and its API. It only translates: inputs go to the table's queue, and snapshots come back.

`serve_page` serves a running table, for `play` and `demo`. The page itself is plain ES modules in `static/`.
"""

from companion.web._page import serve_page

__all__ = ["serve_page"]
