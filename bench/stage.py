"""A campaign with people seated, and the names and ids that requests to it need."""

from collections import Counter
from functools import cached_property
from random import Random
from typing import Any

from django.urls import reverse

from bench.harness import Bench
from bench.wire import Person
from campaign import services
from campaign.access import seat_of
from campaign.ids import new_id
from campaign.ledger.state import load_game
from campaign.models import Action, Campaign, Entry, Membership, Role, User
from campaign.people import invites
from rules.state.records import Source


class Stage:
    def __init__(self, bench: Bench, campaign: Campaign) -> None:
        self.bench, self.campaign, self.gm, self.random = (
            bench,
            campaign,
            bench.as_gm,
            Random(bench.seed),
        )
        self.game = game = load_game(campaign)
        # Whoever has the most plans, so that no page has less to show than usual.
        plans = Counter(plan.character for plan in game.plans.values())
        self.character = max(game.party(), key=lambda each: plans[each.id])
        planned = []
        for plan in game.plans.values():
            if plan.character == self.character.id:
                planned.append(plan.skill)
        skills = [game.skills[id] for id in planned or game.sheet(self.character.id)]
        self.skill = min(skills, key=lambda skill: skill.name)
        self.about = {"character": self.character.name, "skill": self.skill.name}
        self.player = bench.person(self._seated())
        self._last_row = campaign.actions.latest("pk").pk
        # The names of the URLs that have been timed here.
        self.reached: set[str] = set()

    def tidy_up(self, *, undo: bool) -> None:
        """Remove an action's rows, so that history pages are not timed full of them."""
        if undo:
            self.act({"kind": "undo"})
        made = self.campaign.actions.filter(pk__gt=self._last_row)
        Entry.objects.filter(action__in=made).delete()
        made.delete()

    def _seated(self) -> User:
        user, new = User.objects.get_or_create(username=f"player-{self.campaign.pk}")
        if new:
            Membership.objects.create(
                campaign=self.campaign,
                user=user,
                role=Role.PLAYER,
                characters=[self.character.id],
            )
        return user

    def url(self, name: str, *args: str) -> str:
        return reverse(name, args=[self.campaign.pk, *args])

    def own(self, name: str, *args: str) -> str:
        """One of the character's pages."""
        return self.url(name, self.character.id, *args)

    def check(self) -> dict[str, Any]:
        """Another each time, so that no cache of odds is all that gets timed."""
        check = {"kind": "check", **self.about, "modifier": self.random.randint(-3, 3)}
        return check | (
            {"target": self.random.randint(10, 24)}
            if "target" in self.game.rules.Check.model_fields
            else {}
        )

    def plan(self) -> dict[str, Any]:
        teacher = min(
            each.name
            for each in self.game.characters.values()
            if each.npc and each.known
        )
        return {
            "kind": "plan",
            **self.about,
            "teacher": teacher,
            "source": self.source.name,
            "until": 50,
        }

    @cached_property
    def source(self) -> Source:
        return next(
            each for each in self.game.sources.values() if each.skill == self.skill.id
        )

    def latest(self, kind: str, back: int = 0) -> str:
        standing = self.campaign.actions.filter(
            kind=kind, fate=Action.Fate.STANDING, secret=False
        )
        return standing.order_by("-position").values_list("ref", flat=True)[back]

    def correction(self) -> dict[str, Any]:
        """A die typed wrongly three checks ago."""
        return {
            "kind": "correct",
            "action": self.latest("check", 2),
            "replacement": self.check() | {"dice": [4, 9]},
        }

    def act(self, values: dict[str, Any]) -> str:
        return services.act(
            seat=seat_of(self.bench.gm, self.campaign.pk), values=values
        ).told.id

    def project(self) -> str:
        """Return the id of a project, which is started if there is none."""
        if not load_game(self.campaign).projects_of(self.character.id):
            about = {"character": self.character.name, "name": "A boat", "needed": 9}
            self.act({"kind": "start_project", "standing": False, **about})
            self._last_row = self.campaign.actions.latest("pk").pk
        return load_game(self.campaign).projects_of(self.character.id)[0].id

    def undone(self) -> str:
        """A check that has just been taken back."""
        check = self.act(self.check())
        self.act({"kind": "undo"})
        return check

    def invite(self) -> str:
        return invites.invite(campaign_id=self.campaign.pk, actor=self.bench.gm)

    def stranger(self) -> Person:
        return self.bench.person(User.objects.create_user(new_id()))

    @cached_property
    def document(self) -> bytes:
        return self.bench.wire.send(
            self.gm.api(self.url("api:export"), gzip="true")
        ).content

    def sheet(self) -> str:
        """Six new characters, as cells pasted from a spreadsheet."""
        skills = sorted(
            self.game.skills[id].name for id in self.game.sheet(self.character.id)
        )
        rows = [
            [f"Newcomer {new_id()}", *(str(self.random.randint(0, 5)) for _ in skills)]
            for _ in range(6)
        ]
        return "\n".join("\t".join(row) for row in [["Name", *skills], *rows])
