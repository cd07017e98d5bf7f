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
# Unicode's categories for control characters and for halves of a character.
UNPRINTABLE = ("Cc", "Cs")
MOST_ERRORS = 20


def _whole(value: object) -> object:
    """Accept a number typed with a dash, a space after its sign, or a percent sign."""
    if isinstance(value, bool):
        raise ValueError("Give a whole number, such as 3 or −2.")
    if not isinstance(value, str):
        return value
    text = value.strip().removesuffix("%").translate(MINUS_SIGNS)
    return re.sub(r"^([+-])\s+", r"\1", text)


def _faces(value: object) -> object:
    """Accept one face, or several typed with spaces or punctuation between them."""
    if type(value) is int:
        return [value]
    if isinstance(value, str):
        return re.findall(r"[^\s,.+;/]+", value)
    return value


def _lines(value: object) -> object:
    if isinstance(value, str):
        return value.splitlines()
    return value


def _printable(text: str) -> str:
    for letter in text:
        if unicodedata.category(letter) in UNPRINTABLE and letter not in "\n\t":
            raise ValueError(PLAIN_WORDS["string_unicode"])
    return text


def _one_line(value: object) -> object:
    if isinstance(value, str):
        return tidy(value)
    return value


def _one_word(value: object) -> object:
    """Accept "Critical success" for `critical_success`."""
    if not isinstance(value, str):
        return value
    word = "_".join(value.lower().split())
    if not re.fullmatch(r"[a-z_]{1,30}", word):
        raise ValueError(f"“{_quotable(value)}” is not one of the choices.")
    return word


def _paragraphs(value: object) -> object:
    if isinstance(value, str):
        return value.replace("\r\n", "\n").strip()
    return value


TYPED_NUMBER = BeforeValidator(_whole)
ONE_LINE = BeforeValidator(_one_line)
ONE_TO_A_LINE = BeforeValidator(_lines)
PARAGRAPHS = BeforeValidator(_paragraphs)
TYPED_FACES = BeforeValidator(_faces)
PRINTABLE = AfterValidator(_printable)
NAME_SIZE = Field(min_length=1, max_length=limits.NAME_LENGTH)

Whole = Annotated[int, Field(ge=-limits.NUMBER, le=limits.NUMBER), TYPED_NUMBER]
Count = Annotated[int, Field(ge=0, le=limits.NUMBER), TYPED_NUMBER]
Positive = Annotated[int, Field(ge=1, le=limits.NUMBER), TYPED_NUMBER]
CounterValue = Annotated[
    int, Field(ge=-limits.COUNTER_VALUE, le=limits.COUNTER_VALUE), TYPED_NUMBER
]
ExtraDice = Annotated[
    int, Field(ge=-limits.EXTRA_DICE, le=limits.EXTRA_DICE), TYPED_NUMBER
]
WeekNumber = Annotated[int, Field(ge=1, le=limits.LAST_WEEK), TYPED_NUMBER]
Face = Annotated[int, Field(ge=0, le=limits.LARGEST_DIE), TYPED_NUMBER]
Faces = Annotated[list[Face], Field(max_length=limits.DICE_IN_A_ROLL), TYPED_FACES]
Name = Annotated[str, NAME_SIZE, ONE_LINE, PRINTABLE]
SHORT_NAME_SIZE = Field(min_length=1, max_length=limits.SHORT_NAME_LENGTH)
ShortName = Annotated[str, SHORT_NAME_SIZE, ONE_LINE, PRINTABLE]
Reason = Annotated[str, Field(max_length=limits.REASON_LENGTH), ONE_LINE, PRINTABLE]
Notes = Annotated[str, Field(max_length=limits.NOTES_LENGTH), PARAGRAPHS, PRINTABLE]
Word = Annotated[str, Field(pattern=r"^[a-z_]{1,30}$"), BeforeValidator(_one_word)]
Id = Annotated[str, Field(pattern=r"^[0-9A-Za-z_-]{1,40}$")]


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


M = TypeVar("M", bound=BaseModel)

# What to say for each of pydantic's types of error.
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
    "tuple_type": "Give these as a list.",
    "list_type": "Give these as a list.",
    "dict_type": "Give these by name, as an object.",
    "model_type": "Give an object, with a value for each field.",
    "value_error": "{error}",
}


def read(model: type[M], values: object) -> M:
    """Validate the values, or refuse them with a plain message for each field."""
    try:
        return model.model_validate(values)
    except ValidationError as failure:
        messages = {}
        for error in failure.errors()[:MOST_ERRORS]:
            messages[_field_name(error["loc"])] = _message(error)
        raise BadInput(messages) from None


def _field_name(location: tuple[int | str, ...]) -> str:
    """Return the name that a form gives a field. A nested one is like `xp:Sword`."""
    parts = [part for part in location if part != "[key]"]
    # One of several dice is typed in the same box as the rest.
    if len(parts) > 1 and isinstance(parts[-1], int):
        parts.pop()
    return _quotable(":".join(map(str, parts)))


def _message(error: Mapping[str, Any]) -> str:
    wording = PLAIN_WORDS.get(error["type"])
    if wording is None:
        return f"{error['msg']}."
    details = dict(error.get("ctx", {}))
    for name, value in details.items():
        if isinstance(value, int):
            details[name] = number(value)
    if "{typed}" in wording:
        details["typed"] = _quotable(str(error["input"]))
    return wording.format(**details)


def _quotable(typed: str) -> str:
    """Shorten text to quote it back, and replace any half of a character in it."""
    return typed[:120].encode(errors="replace").decode()
