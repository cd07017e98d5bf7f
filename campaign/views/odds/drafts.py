"""A form that is still being filled in. Views that read one answer with a little HTML, or nothing until they can."""

from typing import Any

from campaign.views.play.forms import Form
from campaign.views.play.page import Visit


def form_values(visit: Visit, kind: str = "") -> dict[str, Any]:
    """`kind` stands for the button that is not yet pressed. Dice are left out, since they may be half typed."""
    query = visit.request.GET.copy()
    query["kind"] = kind
    for name in [
        name
        for name in query
        if name in ("as", "dice") or (name.startswith("group:") and "dice" in name)
    ]:
        del query[name]
    return Form.posted(query).values
