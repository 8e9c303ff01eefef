"""Saying no to a request, in a form that both the page and a script can use."""

from collections.abc import Mapping

from starlette.responses import JSONResponse

from companion.message import Message
from companion.web.json import in_every_language


class ApiError(Exception):
    """`code` is a key under `screen.error` in the catalogues; `detail` gives the cause and the cure in English."""

    def __init__(self, status: int, code: str, detail: str, text: dict[str, str] | None = None) -> None:
        super().__init__(detail)
        self.status, self.code = status, code
        self.detail = detail.encode(errors="replace").decode()  # it may quote a request that is not valid Unicode
        self.text = text  # by language, when the referee has words for it

    def response(self) -> JSONResponse:
        headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}.get(self.status)
        return JSONResponse({"error": self.code, "detail": self.detail, "text": self.text}, self.status, headers)


def not_found(what: str) -> ApiError:
    return ApiError(404, "missing", f"There is no such {what}. Check the address.")


def not_for_a_seat() -> ApiError:
    return ApiError(403, "seat", "A seat's link plays one side and nothing more. Ask for the players' link.")


def refused(message: Message, names: Mapping[str, str] | None = None) -> ApiError:
    """The request was understood, but the game or the wizard does not allow it just now."""
    text = in_every_language(message, names)
    return ApiError(409, "refused", text["en"], text)
