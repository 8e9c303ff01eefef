"""Small JSON files that carry a format version."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from companion.errors import BadInput, NewerFormat
from companion.files import MEGABYTE, read_bytes

Model = TypeVar("Model", bound=BaseModel)


def load_versioned(path: Path, model: type[Model], what: str, version: int, cure: str) -> Model:
    """The file's contents, checked by the model. `what` names the file in errors, and `cure` says how to remake it."""
    stored = read_bytes(path, what, MEGABYTE)
    try:
        data = json.loads(stored)
        if data["format"] > version:
            raise NewerFormat(
                f"{path} is in {what} format {data['format']}, and this Island reads format {version}. Update Island."
            )
        return model.model_validate(data)
    except (ValueError, TypeError, KeyError, RecursionError):
        raise BadInput(f"{path} is damaged, or is no {what}. {cure}") from None
