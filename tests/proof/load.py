"""What the proofs share. They are short as a rule, and `make soak` runs them at full length."""

import os
from uuid import uuid4

SOAK = bool(os.environ.get("TEST_SOAK"))
WORKERS = 3 if SOAK else 2
PARTY = ["Ada", "Bill", "Cora", "Dov", "Edda", "Finn"]
SUBJECTS = ["Lore", "Sail"]


def studying_party(do):
    """Six characters with two plans each, which never end. `do` plays an action."""
    for skill in SUBJECTS:
        do("add_source", name=f"On {skill}", skill=skill, min_level=0, max_level=999, obscurity=14, readers=6)
    for name in PARTY:
        do("add_character", name=name, skills={"Lore": 1, "Sail": 1, "Climb": 2, "Tally": 0})
        for skill in SUBJECTS:
            do("plan", character=name, skill=skill, source=f"On {skill}")


class Writer:
    """One person's script, posting actions to one campaign."""

    def __init__(self, site, token, campaign_id):
        self.client = site.client(headers={"Authorization": f"Bearer {token}"})
        self.path = f"/api/v1/campaigns/{campaign_id}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.close()

    def post(self, kind, key=None, **fields):
        headers = {"Idempotency-Key": key or uuid4().hex}
        return self.client.post(f"{self.path}/actions", json={"kind": kind, **fields}, headers=headers)

    def do(self, kind, /, **fields):
        reply = self.post(kind, **fields)
        assert reply.status_code == 201, reply.text
        return reply.json()

    def state(self):
        return self.client.get(self.path).raise_for_status().json()


def tally(name="Ada"):
    """An award that adds exactly one to a number that nothing else moves."""
    return {"character": name, "skill": "Tally", "what": "level", "amount": 1, "reason": "Counting"}
