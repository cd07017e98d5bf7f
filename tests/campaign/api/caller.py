"""A script's view of the site, through Django's test client."""

import json

from django.test import Client

from tests.factories import bearer


class Caller:
    def __init__(self, user=None, campaign_id=""):
        headers = bearer(user) if user else {}
        self.client = Client(headers=headers, enforce_csrf_checks=True)
        self.campaign = f"/campaigns/{campaign_id}"

    def get(self, path, **query):
        return self.client.get(f"/api/v1{path}", query)

    def post(self, path, body=b"", **headers):
        content = body if isinstance(body, bytes) else json.dumps(body)
        return self.client.post(f"/api/v1{path}", content, "application/json", headers=headers)

    def send(self, kind, /, key="", **fields):
        return self.post(f"{self.campaign}/actions", {"kind": kind, **fields}, idempotency_key=key)

    def do(self, kind, /, **fields):
        return accepted(self.send(kind, **fields), 201)

    def state(self):
        return accepted(self.get(self.campaign))

    def history(self, **query):
        return accepted(self.get(f"{self.campaign}/actions", **query))

    def character(self, name):
        return {each["name"]: each for each in self.state()["characters"]}[name]


def accepted(reply, status=200):
    assert reply.status_code == status, reply.content
    return reply.json()


def refused(reply, status=422):
    return accepted(reply, status)["detail"]
