"""What the export and the importer agree on about a campaign's document."""

from dataclasses import MISSING, fields
from typing import Any

from campaign.models.game import MODELS

FORMAT = "sennight-campaign"
VERSION = 2
# Whose view of the campaign it holds.
WHOLE = "whole"
PLAYERS = "player"
# Each of these record types is a list in the document, under its own name.
LISTED_TYPES = list(MODELS)


def defaults_of(shape: Any) -> dict[str, Any]:
    """Returns what each field of a dataclass is when a document leaves it out.

    That is `dataclasses.MISSING` for a field that must be given.
    """
    defaults = {}
    for field in fields(shape):
        if field.default_factory is MISSING:
            defaults[field.name] = field.default
        else:
            defaults[field.name] = field.default_factory()
    return defaults
