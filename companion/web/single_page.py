"""One match as a single file that replays with no server: the page's own scripts, with all that they would fetch."""

import base64
import json
import posixpath
import re
from importlib.resources import files

from companion.matches import LoggedMatch, MatchLog
from companion.web.art import DRAWINGS, svg
from companion.web.replay import replay_json
from companion.web.texts import languages, words

_STATIC = files("companion.web") / "static"
_ENTRY = "js/history/alone.js"
_STYLES = ("base", "controls", "board", "tabletop", "pages", "charts")
_LIBRARIES = {"preact": "preact", "preact/hooks": "hooks", "htm": "htm"}  # each one's file in vendor
_IMPORT = re.compile(r'(?<=from ")\.[^"]+')
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src data: 'unsafe-inline'">
<title>Island</title>
<link rel="icon" href="{icon}">
<!-- This file holds Preact and htm.
{licences}-->
<style>{styles}</style>
<script>const BUNDLE = {bundle};</script>
<script type="importmap">{imports}</script>
<script type="module">import "{entry}";</script>
<body>
<noscript>Open this file in a web browser. <span lang="cy">Agorwch y ffeil hon mewn porwr gwe.</span></noscript>
</html>
"""


def single_page(log: MatchLog, match: LoggedMatch) -> str:
    """Of the photos it holds only those of fouls. Users' text is all in Base64, so none of it can be markup."""
    bundle = {f"/art/{name}.svg": _address("image/svg+xml", svg(name).encode()) for name in DRAWINGS}
    texts = {"languages": languages()} | {language: words(language) for language in languages()}
    bundle |= {f"/static/text/{name}.json": _json_address(text) for name, text in texts.items()}
    bundle["match"] = _json_address(replay_json(match))
    for entry in match.entries:
        if entry.kind == "foul" and (name := entry.data.get("photo")) and (jpeg := log.photo(name)):
            bundle[name] = _address("image/jpeg", jpeg)
    libraries = {
        name: _address("text/javascript", _read(f"vendor/{file}.mjs").encode()) for name, file in _LIBRARIES.items()
    }
    return _PAGE.format(
        icon=_address("image/svg+xml", _read("icon.svg").encode()),
        styles="".join(_read(f"css/{name}.css") for name in _STYLES),
        licences="".join(_read(f"vendor/LICENSE-{name}") for name in ("preact", "htm")),
        bundle=json.dumps(bundle),
        imports=json.dumps({"imports": _modules() | libraries}),
        entry=_ENTRY,
    )


def _modules() -> dict[str, str]:
    """The entry and all that it imports, by path. A data address has no folder, so each import gets the whole path."""
    found, wanted = {}, [_ENTRY]
    for path in wanted:

        def whole_path(relative: re.Match[str], folder: str = posixpath.dirname(path)) -> str:
            if (other := posixpath.normpath(f"{folder}/{relative[0]}")) not in wanted:
                wanted.append(other)
            return other

        found[path] = _address("text/javascript", _IMPORT.sub(whole_path, _read(path)).encode())
    return found


def _read(path: str) -> str:
    return _STATIC.joinpath(path).read_text(encoding="utf-8")


def _json_address(data: object) -> str:
    return _address("application/json", json.dumps(data, separators=(",", ":")).encode())


def _address(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"
