"""The templates' environment, and the functions that every template can call."""

from collections.abc import Callable
from datetime import date, datetime
from functools import lru_cache
from typing import Any

from django.urls import reverse
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from campaign.hosting.assets import static
from campaign.people.codes import new_code
from campaign.pins import write_pins
from rules.awards import party
from rules.basics import wording
from rules.basics.extra_dice import as_they_lie
from rules.checks.secret import held_facts
from rules.checks.which_dice import dice_for_request, extra_dice_choices
from rules.downtime import in_words
from rules.downtime.agenda import every_week_is_alike
from rules.engine.describe_downtime import project_in_words
from rules.engine.names import Pinnable
from rules.services import try_out


@lru_cache(maxsize=8192)
def url(name: str, *args: str | int) -> str:
    """Return a page's address. Reversing one costs more than drawing a row of links."""
    return reverse(name, args=args)


def day(when: date) -> str:
    """Write out a date.

    A real moment is in UTC until static/js/page.js puts it in the reader's zone.
    """
    written = f"{when.day} {when:%B} {when.year}"
    if isinstance(when, datetime):
        moment = when.isoformat(timespec="seconds")
        return Markup('<time datetime="{}">{}</time>').format(moment, written)
    return written


def remembered(macro: Callable[..., Markup]) -> Callable[..., Markup]:
    """Keep what a macro draws. It must depend on nothing but its arguments."""
    return lru_cache(maxsize=2048)(macro)


def environment(**options: Any) -> Environment:
    options |= {
        "autoescape": True,
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    jinja = Environment(**options)
    jinja.globals.update(
        url=url,
        static=static,
        day=day,
        remembered=remembered,
        plain=wording.number,
        signed=wording.signed,
        count=wording.count,
        new_key=new_code,
        write_pins=write_pins,
        as_they_lie=as_they_lie,
        extra_dice_choices=extra_dice_choices,
        dice_for_request=dice_for_request,
        held_facts=held_facts,
        open_to_placing=party.open_to_placing,
        tally_to_place=party.tally_to_place,
        points=party.points,
        try_out=try_out,
        in_words=in_words,
        every_week_is_alike=every_week_is_alike,
        project_in_words=project_in_words,
    )
    jinja.tests.update(record=lambda value: isinstance(value, Pinnable))
    jinja.filters.update(spoken=wording.spoken)
    return jinja
