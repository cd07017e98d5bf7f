from campaign.models.game import Campaign, Character, Pending, Plan, Skill, SkillPool, StudySource
from campaign.models.ledger import Action, Entry
from campaign.models.people import ApiToken, Invite, Membership, Role, User

__all__ = [
    "Action",
    "ApiToken",
    "Campaign",
    "Character",
    "Entry",
    "Invite",
    "Membership",
    "Pending",
    "Plan",
    "Role",
    "Skill",
    "SkillPool",
    "StudySource",
    "User",
]
