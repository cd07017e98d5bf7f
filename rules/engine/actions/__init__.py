"""What can be asked for. Pages, the API, the importer and the demos all build these.

A ruleset extends `Check` and may add actions of its own. Its tallies join the character
and skill actions as fields: see `rules.catalogue`. The models' docstrings and field
descriptions appear in the OpenAPI document.
"""

from rules.engine.actions.base import (
    Action,
    CharacterNames,
    Edit,
    GoverningAttribute,
    Rolled,
)
from rules.engine.actions.checks import (
    Answer,
    AskForRolls,
    Check,
    Decide,
    Discard,
    Dismiss,
    GroupCheck,
    LetGo,
    Opponent,
    OpposableCheck,
    Reveal,
    faces_for,
)
from rules.engine.actions.downtime import (
    DOWNTIME,
    Closing,
    ClosingDice,
    EndPlan,
    EndScenario,
    PassTime,
    RollOwed,
    SetPlan,
    WeekDice,
)
from rules.engine.actions.history import Correct, Redo, Regrade, Undo
from rules.engine.actions.sheets import (
    AddCharacter,
    AddSkill,
    AddSource,
    Award,
    EditCharacter,
    EditSkill,
    EditSource,
    SetOptions,
    Sheet,
    SourceFields,
)

__all__ = [
    "DOWNTIME",
    "Action",
    "AddCharacter",
    "AddSkill",
    "AddSource",
    "Answer",
    "AskForRolls",
    "Award",
    "CharacterNames",
    "Check",
    "Closing",
    "ClosingDice",
    "Correct",
    "Decide",
    "Discard",
    "Dismiss",
    "Edit",
    "EditCharacter",
    "EditSkill",
    "EditSource",
    "EndPlan",
    "EndScenario",
    "GoverningAttribute",
    "GroupCheck",
    "LetGo",
    "Opponent",
    "OpposableCheck",
    "PassTime",
    "Redo",
    "Regrade",
    "Reveal",
    "RollOwed",
    "Rolled",
    "SetOptions",
    "SetPlan",
    "Sheet",
    "SourceFields",
    "Undo",
    "WeekDice",
    "faces_for",
]
