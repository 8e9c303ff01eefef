"""Reading, overriding and writing settings. A setting's full name is `section.key`, such as `leds.colour-order`."""

import difflib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from pydantic import ValidationError
from pydantic.fields import FieldInfo

from companion.errors import BadInput
from companion.files import read_text, write_whole
from companion.privacy import public_address
from companion.settings.model import FIELDS, FORMAT, SECTIONS, Section, Settings, plain_name

if TYPE_CHECKING:
    from companion.settings.document import Document

LIMIT_BYTES = 100_000  # twenty times the whole file with its comments


def load_settings(path: Path, *, required: bool = True) -> Settings:
    """The file's settings over the defaults. A file that is not `required` may be missing."""
    settings = Settings()
    if required or path.exists():
        from companion.settings.document import Document  # a table with no settings file starts without the parser

        settings = _from_document(Document(_text_of(path), path), path)
    files = {
        "camera.phone-keys": settings.camera.phone_keys,
        "leds.map": settings.leds.map,
        "pico.die-file": settings.pico.die_file,
    }
    return changed(settings, {name: str(path.parent / file) for name, file in files.items()})


def changed(settings: Settings, changes: Mapping[str, object]) -> Settings:
    """A copy with these settings replaced. None, as from a flag that was not given, changes nothing."""
    return _apply(settings, {plain_name(name): value for name, value in changes.items() if value is not None}, {})


def settings_text(settings: Settings) -> str:
    """A whole settings file, with a comment on every setting."""
    from companion.settings.document import as_toml

    lines = ["# Settings for Island. Whatever is left out keeps its default.", f"format = {FORMAT}"]
    for name in SECTIONS:
        section: Section = getattr(settings, name)
        lines += ["", f"# {section.__doc__}", f"[{name}]"]
        for key, field in type(section).model_fields.items():
            allowed = "" if field.annotation in (bool, str) else f"  # {_allowed(field)}"
            value = as_toml(getattr(section, key))
            lines += [f"# {field.description}", f"{plain_name(key)} = {value}{allowed}"]
    return "\n".join(lines) + "\n"


def public_text(settings: Settings) -> str:
    """The settings file's text with any camera password hidden."""
    return settings_text(changed(settings, {"camera.source": public_address(settings.camera.source)}))


def save_changes(path: Path, changes: Mapping[str, object]) -> None:
    """Change settings in a file and keep its comments. A missing file is written whole."""
    from companion.settings.document import Document

    document = Document(_text_of(path) if path.exists() else settings_text(Settings()), path)
    changes = {plain_name(name): value for name, value in changes.items()}
    settings = _from_document(document, path, changes)
    for name in changes:
        section, key = name.split(".")
        document.set(name, getattr(getattr(settings, section), key.replace("-", "_")))
    source = settings.camera.source
    write_whole(path, str(document).encode(), "settings file", private=public_address(source) != source)


def _text_of(path: Path) -> str:
    return read_text(path, "settings file", LIMIT_BYTES)


def _from_document(document: "Document", path: Path, changes: Mapping[str, object] = {}) -> Settings:
    written = list(document.settings())
    values = {name: value for name, value, _ in written}
    version = str(values.pop("format", FORMAT))[:80]
    if version != str(FORMAT):
        newer = version.isdecimal() and int(version) > FORMAT
        raise BadInput(
            f"{path} is in settings format {version}, and this Island reads format {FORMAT}. "
            + ("Update Island." if newer else f"Write `format = {FORMAT}`.")
        )
    places = {name: f"{path}, line {line}: " for name, _, line in written if name not in changes}
    return _apply(Settings(), {**values, **changes}, {"": f"{path}: ", **places})


def _apply(settings: Settings, values: Mapping[str, object], places: Mapping[str, str]) -> Settings:
    data = settings.model_dump()
    for name, value in values.items():
        if name not in FIELDS:
            advice = _suggestion(name, FIELDS) or " `island settings` lists them all."
            raise BadInput(f"{places.get(name, '')}there is no setting called {public_address(name)}.{advice}")
        section, key = name.split(".")
        data[section][key.replace("-", "_")] = _as_meant(value, FIELDS[name])
    try:
        return Settings.model_validate(data)
    except ValidationError as failure:
        error = failure.errors()[0]
    name = plain_name(".".join(map(str, error["loc"])))
    if name not in FIELDS:
        raise BadInput(f"{places.get('', '')}{error['ctx']['error']}.")
    field, value = FIELDS[name], public_address(str(values[name]))[:80]
    advice = _suggestion(value.lower(), map(str, get_args(field.annotation)))
    raise BadInput(f"{places.get(name, '')}{name} cannot be `{value}`. It takes {_allowed(field)}.{advice}")


def _as_meant(value: object, field: FieldInfo) -> object:
    """Turn a value as typed into the field's type: a choice in any case, a number as text, a decimal comma."""
    if choices := get_args(field.annotation):
        typed = str(value).strip().lower()
        return next((choice for choice in choices if str(choice) == typed or (choice, typed) in _OFF), value)
    if field.annotation is str and isinstance(value, int | float) and not isinstance(value, bool):
        return str(value)
    if field.annotation is float and isinstance(value, str):
        return value.replace(",", ".")
    return str(value) if isinstance(value, bool) and field.annotation in (int, float) else value


_OFF = {("none", "off"), ("none", "false")}


def _allowed(field: FieldInfo) -> str:
    if choices := get_args(field.annotation):
        return f"{', '.join(map(str, choices[:-1]))} or {choices[-1]}"
    if field.annotation in (int, float):
        low, high = field.metadata
        return f"a {'whole ' if field.annotation is int else ''}number from {low.ge} to {high.le}"
    return "true or false" if field.annotation is bool else f'short text, such as "{field.default}"'


def _suggestion(typed: str, names: Iterable[str]) -> str:
    names = list(names)
    misplaced = [name for name in names if name.partition(".")[2] == typed.rpartition(".")[2]]
    nearest = difflib.get_close_matches(typed[:80], misplaced or names, n=1, cutoff=0 if misplaced else 0.6)
    return f" Did you mean {nearest[0]}?" if nearest else ""
