from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from campaign.models import User
from campaign.people import tokens
from rules.basics.refusals import Refusal


class Command(BaseCommand):
    help = "Print a new API token for someone."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **options: Any) -> None:
        try:
            user = User.objects.get_by_natural_key(username)
            token = tokens.issue(user=user, label="From the command line")
        except User.DoesNotExist:
            raise CommandError(f"Nobody here is called {username!r}.") from None
        except Refusal as refusal:
            raise CommandError(refusal) from None
        notice = "This is shown once. It can be revoked on the account page."
        # Django would colour it as an error.
        self.stderr.write(notice, style_func=str)
        self.stdout.write(token)
