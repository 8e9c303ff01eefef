"""The rules' own types, marked so that pydantic saves them as game text does."""

from typing import Annotated

from pydantic import AfterValidator, GetPydanticSchema, PlainSerializer

from companion.rules import CHOICES, Action, Options, parse_action


def options_of(headers: dict[str, str]) -> Options:
    if unknown := headers.keys() - CHOICES.keys():
        raise ValueError(f"There is no option {min(unknown)!r}. Choose from {', '.join(CHOICES)}")
    return Options.from_headers(headers)


StoredAction = Annotated[
    Action,
    GetPydanticSchema(lambda _, schema: schema(str)),
    AfterValidator(parse_action),
    PlainSerializer(Action.__str__),
]
StoredOptions = Annotated[
    Options,
    GetPydanticSchema(lambda _, schema: schema(dict[str, str])),
    AfterValidator(options_of),
    PlainSerializer(Options.headers),
]
