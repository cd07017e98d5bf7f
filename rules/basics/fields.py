"""The kinds of value that an action can carry, read as people really type them."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
)

from rules.basics import limits
from rules.basics.refusals import BadInput
from rules.basics.wording import number, tidy

MINUS_SIGNS = str.maketrans("−–—", "---")


def _whole(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("Give a whole number, such as 3 or −2.")
    if not isinstance(value, str):
        return value
    return re.sub(
        r"^([+-])\s+", r"\1", value.strip().removesuffix("%").translate(MINUS_SIGNS)
    )


def _faces(value: object) -> object:
    if type(value) is int:
        return [value]
    return (
        [face for face in re.split(r"[\s,.+;/]+", value) if face]
        if isinstance(value, str)
        else value
    )


def _lines(value: object) -> object:
    return value.splitlines() if isinstance(value, str) else value


def _printable(text: str) -> str:
    if any(
        unicodedata.category(letter) in ("Cc", "Cs") and letter not in "\n\t"
        for letter in text
    ):
        raise ValueError("This holds a character that cannot be shown. Type it again.")
    return text


def _one_line(value: object) -> object:
    return tidy(value) if isinstance(value, str) else value


def _one_word(value: object) -> object:
    if not isinstance(value, str):
        return value
    word = "_".join(value.lower().split())
    if not re.fullmatch(r"[a-z_]{1,30}", word):
        raise ValueError(f"“{_safe(value)}” is not one of the choices.")
    return word


def _paragraphs(value: object) -> object:
    return value.replace("\r\n", "\n").strip() if isinstance(value, str) else value


TYPED_NUMBER = BeforeValidator(_whole)
ONE_LINE = BeforeValidator(_one_line)
ONE_TO_A_LINE = BeforeValidator(_lines)
PRINTABLE = AfterValidator(_printable)

Whole = Annotated[int, Field(ge=-limits.NUMBER, le=limits.NUMBER), TYPED_NUMBER]
Count = Annotated[int, Field(ge=0, le=limits.NUMBER), TYPED_NUMBER]
Positive = Annotated[int, Field(ge=1, le=limits.NUMBER), TYPED_NUMBER]
WeekNumber = Annotated[int, Field(ge=1, le=limits.LAST_WEEK), TYPED_NUMBER]
Face = Annotated[int, Field(ge=0, le=limits.LARGEST_DIE), TYPED_NUMBER]
Faces = Annotated[
    list[Face], Field(max_length=limits.DICE_IN_A_ROLL), BeforeValidator(_faces)
]
Name = Annotated[
    str, Field(min_length=1, max_length=limits.NAME_LENGTH), ONE_LINE, PRINTABLE
]
Reason = Annotated[str, Field(max_length=limits.REASON_LENGTH), ONE_LINE, PRINTABLE]
Notes = Annotated[
    str, Field(max_length=limits.NOTES_LENGTH), BeforeValidator(_paragraphs), PRINTABLE
]
Word = Annotated[str, Field(pattern=r"^[a-z_]{1,30}$"), BeforeValidator(_one_word)]
Id = Annotated[str, Field(pattern=r"^[0-9A-Za-z_-]{1,40}$")]


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


M = TypeVar("M", bound=BaseModel)

PLAIN_WORDS = {
    "missing": "This is needed.",
    "string_too_short": "This is needed.",
    "string_too_long": "Keep this to {max_length} characters.",
    "too_long": "Give at most {max_length} of these.",
    "too_short": "Give at least {min_length} of these.",
    "int_parsing": "“{typed}” is not a whole number.",
    "int_from_float": "“{typed}” is not a whole number.",
    "int_type": "Give a whole number, such as 3 or −2.",
    "greater_than_equal": "This must be {ge} or more.",
    "less_than_equal": "This must be {le} or less.",
    "literal_error": "Choose {expected}.",
    "extra_forbidden": "There is no such field here.",
    "string_pattern_mismatch": "That is not an id.",
    "date_from_datetime_parsing": "Give a date as year-month-day, such as 1921-03-14.",
    "bool_parsing": "Give true or false.",
    "bool_type": "Give true or false.",
    "string_type": "Give this as text.",
    "string_unicode": "This holds a character that cannot be shown. Type it again.",
    "list_type": "Give these as a list.",
    "dict_type": "Give these by name, as an object.",
    "model_type": "Give an object, with a value for each field.",
    "value_error": "{error}",
}


def read(model: type[M], values: object) -> M:
    """Validate, or refuse with a plain message for each field. Nested fields are named as in `xp:Sword`."""
    try:
        return model.model_validate(values)
    except ValidationError as failure:
        raise BadInput(
            {_field(error["loc"]): _plainly(error) for error in failure.errors()[:20]}
        ) from None


def _field(location: tuple[int | str, ...]) -> str:
    parts = [part for part in location if part != "[key]"]
    # One of several dice is typed in the same box as the rest.
    if len(parts) > 1 and isinstance(parts[-1], int):
        parts.pop()
    return _safe(":".join(map(str, parts)))


def _plainly(error: Mapping[str, Any]) -> str:
    details = {
        name: number(value) if isinstance(value, int) else value
        for name, value in error.get("ctx", {}).items()
    }
    wording = PLAIN_WORDS.get(error["type"])
    if wording is None:
        return f"{error['msg']}."
    return wording.format(
        typed=_safe(str(error["input"])) if "{typed}" in wording else "", **details
    )


def _safe(typed: str) -> str:
    """Short enough to quote back, and encodable even if it held half a character."""
    return typed[:120].encode(errors="replace").decode()
