"""The controls for a fee, a project and the weeks between turns, and how they are read.

Each function changes a form's flat fields in place.
"""

from typing import Any

from campaign.views.play.award_fields import read_award
from rules.basics.refusals import BadInput

AMOUNT = "fee:amount"
COUNTER = "fee:counter"


def read_the_fee(flat: dict[str, Any], was: dict[str, Any]) -> None:
    """Make one fee of its two boxes, though an edit may have changed only one."""
    if AMOUNT not in flat and COUNTER not in flat:
        return
    amount = flat.pop(AMOUNT, was.get(AMOUNT))
    counter = flat.pop(COUNTER, was.get(COUNTER))
    if amount == "0" or (was.get(AMOUNT) and not amount):
        flat["fee"] = None
    elif not amount:
        raise BadInput({AMOUNT: "Say how much it costs, or empty both boxes."})
    elif not counter:
        raise BadInput({COUNTER: "Say what it is paid in, such as Gold."})
    else:
        flat[AMOUNT] = amount
        flat[COUNTER] = counter


def read_the_project(flat: dict[str, Any]) -> None:
    """Drop the choices that only show other boxes, and read the award."""
    flat.pop("counted_in", None)
    flat.pop("makes_a_source", None)
    columns = {}
    for name in list(flat):
        if name.startswith("award:"):
            columns[name.removeprefix("award:")] = flat.pop(name)
    if columns:
        flat["award"] = read_award(columns, "award:")


def read_what_fills_the_wait(flat: dict[str, Any]) -> None:
    """A form that is left empty means that they do nothing between turns."""
    if not any(name.startswith("plan:") for name in flat):
        flat["plan"] = None
