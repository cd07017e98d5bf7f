from datetime import date
from functools import lru_cache
from typing import Any

from django.urls import reverse
from jinja2 import Environment, StrictUndefined

from campaign.hosting.assets import static
from campaign.people.codes import new_code
from rules import words


@lru_cache(maxsize=8192)
def url(name: str, *args: str | int) -> str:
    """Remembered, because reversing a URL costs more than drawing the table row that links to it."""
    return reverse(name, args=args)


def day(when: date) -> str:
    return f"{when.day} {when:%B} {when.year}"


def environment(**options: Any) -> Environment:
    options |= {"autoescape": True, "undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    jinja = Environment(**options)
    jinja.globals.update(url=url, static=static, day=day, plain=words.number, signed=words.signed, count=words.count)
    jinja.globals.update(new_key=new_code)
    jinja.filters.update(spoken=words.spoken)
    return jinja
