"""`If-Match`: a change may name the revision of the state that its sender saw, and is refused if that is stale."""

from starlette.requests import HTTPConnection

from companion.table import Stale
from companion.web.context import Context


def revision_seen(request: HTTPConnection, context: Context) -> int | None:
    """The revision that a change names, if any. The table checks it again, in one step with carrying out an input."""
    tags = {tag.strip().strip('"') for header in request.headers.getlist("if-match") for tag in header.split(",")}
    if not tags or "*" in tags or request.scope.get("method", "GET") in ("GET", "HEAD"):
        return None
    revision = context.table.snapshot.revision if context.table else None
    if revision is None or str(revision) not in tags:
        raise Stale
    return revision
