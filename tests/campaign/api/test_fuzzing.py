"""Schemathesis against our own OpenAPI document, on the real server, in campaigns that have something in them."""

import os
from collections import Counter
from random import Random

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from campaign import demos
from campaign.ledger.read import discrepancies
from rules.systems import RULESETS
from tests.factories import InviteFactory, SeatFactory, UserFactory, bearer

SOAK = bool(os.environ.get("TEST_SOAK"))
# Not the checks that a valid body is accepted and an invalid one refused: the rules refuse much, and "+3" is a number.
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
ACTIONS = "/api/v1/campaigns/{campaign_id}/actions"
PLAIN_FIELDS = ("kind", "name", "reason", "on", "choice", "replacement")
# Which random actions get past the rules is a matter of luck. These are sure to, or sure not to, in every ruleset.
SOUND = [
    {"kind": "add_character", "name": "Zed"},
    {"kind": "add_skill", "name": "Zither"},
    {"kind": "award", "character": "Zed", "skill": "Zither", "what": "level", "reason": "A fine tune"},
]
UNSOUND = [{"kind": "add_character"}, {"kind": "add_skill", "name": ""}, SOUND[2] | {"character": "Nobody"}]


class Fuzzer:
    """Random names would all be refused at the door, so most are swapped for ones that the campaign has."""

    def __init__(self, server, client, ruleset):
        self.server, self.client, self.random, self.statuses = server, client, Random(1), Counter()
        self.applied = Counter()
        self.seat = demos.load(user=UserFactory(), ruleset=ruleset)
        self.address = f"/api/v1/campaigns/{self.seat.campaign_id}"
        self.gm, player = (bearer(self.seat.user), UserFactory())
        everyone = [each["id"] for each in self.read(self.address)["characters"]]
        SeatFactory(campaign=self.seat.campaign, user=player, characters=everyone)
        self.player = bearer(player)
        self.document = self.read("/api/v1/openapi.json")
        # The document lets a reply gain fields. Here, one that it does not describe is a failure.
        for schema in self.document["components"]["schemas"].values():
            if "properties" in schema:
                schema.setdefault("additionalProperties", False)
        self.look_around()

    def read(self, path):
        return self.client.get(path, headers=self.gm).raise_for_status().json()

    def look_around(self):
        state, history = self.read(self.address), self.read(f"{self.address}/actions")["items"]
        people, skills, sources = (
            [each["name"] for each in state[part]] for part in ("characters", "skills", "sources")
        )
        actions = [each["id"] for each in history[:5]] + [each["action"] for each in state["held"]]
        self.real = {"skill": skills, "pending": [each["id"] for each in state["pending"]]}
        self.real |= dict.fromkeys(["character", "teacher", "then_teacher"], people)
        self.real |= dict.fromkeys(["source", "then_source"], sources)
        self.real |= dict.fromkeys(["action", "action_id"], actions)
        self.real |= {"what": ["level", "xp", "marked", "bonus"], "target": [4, 12, 20], "weeks": [1, 3]}

    def grounded(self, value, field=""):
        if isinstance(value, dict):
            return {name: self.grounded(each, name) for name, each in value.items()}
        if isinstance(value, list):
            return [self.grounded(each) for each in value]
        return self.random.choice(self.real[field]) if self.real.get(field) and self.random.random() < 0.9 else value

    def call(self, case, headers):
        case.body, case.query = self.grounded(case.body), self.grounded(case.query)
        # One wild field in ten would stop most actions short of the rules, so half are sent without the wild ones.
        if case.operation.path == ACTIONS and isinstance(case.body, dict) and self.random.random() < 0.5:
            case.body = {name: value for name, value in case.body.items() if name in (*self.real, *PLAIN_FIELDS)}
        case.path_parameters = self.grounded(case.path_parameters)
        if "campaign_id" in case.path_parameters:
            case.path_parameters["campaign_id"] = self.seat.campaign_id
        if "code" in case.path_parameters and self.random.random() < 0.5:
            case.path_parameters["code"] = InviteFactory(campaign=self.seat.campaign)
        self.send(case, headers)

    def send(self, case, headers):
        reply = case.call(base_url=self.server.url, headers=headers)
        case.validate_response(reply, checks=CHECKS)
        self.statuses[case.operation.label, reply.status_code] += 1
        if reply.status_code == 201:
            self.applied.update(filter(None, [reply.json().get("kind")]))
            self.look_around()
        return reply.status_code

    def act(self, operation, body):
        case = operation.Case(path_parameters={"campaign_id": self.seat.campaign_id}, body=body)
        return self.send(case, self.gm)

    def fuzz(self, operation, examples):
        modes = [GenerationMode.POSITIVE, GenerationMode.POSITIVE, GenerationMode.NEGATIVE]
        can_be_wrong = operation.body or operation.query

        @seed(8)
        @settings(
            max_examples=examples,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=HealthCheck,
        )
        @given(st.one_of(operation.as_strategy(mode) for mode in (modes if can_be_wrong else modes[:1])))
        def run(case):
            self.call(case, self.gm if self.random.random() < 0.8 else self.player)

        run()

    def narrowed_to(self, name):
        self.document["components"]["schemas"]["Action"] = {"$ref": f"#/components/schemas/{name}"}
        return schemathesis.openapi.from_dict(self.document)


@pytest.fixture
def client(server):
    with server.client() as client:
        yield client


@pytest.mark.soak
@pytest.mark.parametrize("ruleset", RULESETS)
def test_no_request_causes_a_server_error_or_a_reply_that_the_document_does_not_describe(server, client, ruleset):
    fuzzer = Fuzzer(server, client, ruleset)
    schema = fuzzer.narrowed_to(f"{ruleset.title()}Action")
    assert [fuzzer.act(schema[ACTIONS]["POST"], body) for body in SOUND + UNSOUND] == [201] * 3 + [422] * 3
    for found in schema.get_all_operations():
        operation = found.ok()
        acts = (operation.method, operation.path) == ("post", ACTIONS)
        fuzzer.fuzz(operation, (60 if acts else 5) * (25 if SOAK else 1))

    print(f"{ruleset}: {fuzzer.statuses.total()} requests; actions applied: {dict(fuzzer.applied)}")
    assert len(fuzzer.applied) >= 3
    assert fuzzer.statuses[f"POST {ACTIONS}", 422] >= len(UNSOUND) + 3
    assert list(discrepancies(fuzzer.seat.campaign)) == []
