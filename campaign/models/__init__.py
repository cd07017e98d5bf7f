from campaign.models.game import (
    Campaign,
    Character,
    Pending,
    Plan,
    Skill,
    SkillPool,
    StudySource,
)
from campaign.models.ledger import Action, Entry
from campaign.models.people import (
    ApiToken,
    Invite,
    Membership,
    PasswordTry,
    Role,
    SavedRequest,
    SetupCode,
    User,
)

__all__ = [
    "Action",
    "ApiToken",
    "Campaign",
    "Character",
    "Entry",
    "Invite",
    "Membership",
    "PasswordTry",
    "Pending",
    "Plan",
    "Role",
    "SavedRequest",
    "SetupCode",
    "Skill",
    "SkillPool",
    "StudySource",
    "User",
]
