from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.urls import reverse

from campaign import demos
from campaign.models import User


class Command(BaseCommand):
    help = "Load a lived-in campaign to look around in."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--ruleset",
            choices=demos.DEMOS,
            default="pools",
            help="pools unless given; marks is the one that works with Call of Cthulhu",
        )
        parser.add_argument(
            "--user",
            metavar="NAME",
            help="who is to be its GM; the site's owner unless given",
        )

    def handle(self, *, ruleset: str, user: str | None, **options: Any) -> None:
        call_command("migrate", verbosity=0, interactive=False)
        gm = self.find_gm(user)
        if gm is None:
            campaign = demos.load_for_the_owner(ruleset=ruleset)
            self.stdout.write(
                f"“{campaign.name}” is waiting for this site's owner, "
                "who has no account yet.\n"
                "Run `sennight serve` and open the link that it prints. "
                "Whoever makes that account is the demo's GM."
            )
            return
        campaign = demos.load(user=gm, ruleset=ruleset).campaign
        address = f"{settings.SITE_URL}{reverse('dashboard', args=[campaign.pk])}"
        self.stdout.write(
            f"“{campaign.name}” is on {gm.username}'s home page, and at {address}"
        )

    def find_gm(self, name: str | None) -> User | None:
        """Return the account that was named, or else the owner's if there is one."""
        if not name:
            return User.objects.filter(is_superuser=True).order_by("pk").first()
        try:
            return User.objects.get_by_natural_key(name)
        except User.DoesNotExist:
            raise CommandError(
                f"Nobody here is called {name!r}. "
                "Leave out --user to give it to the owner."
            ) from None
