"""A form that is still being filled in.

A view that reads one answers with a little HTML, or with nothing until it can.
"""

from typing import Any

from campaign.views.play.forms import Form
from campaign.views.play.page import Visit


def form_values(visit: Visit, kind: str = "") -> dict[str, Any]:
    """Return the form's values. `kind` stands for the button that is not yet pressed.

    Dice are left out, since they may be half typed.
    """
    query = visit.request.GET.copy()
    query["kind"] = kind
    for name in list(query):
        is_group_dice = name.startswith("group:") and "dice" in name
        if name in ("as", "dice") or is_group_dice:
            del query[name]
    return Form.posted(query).values
