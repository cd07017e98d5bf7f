"""Whether the site could save something just now."""

from django.db import connections
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from campaign.hosting.sqlite.base import DatabaseWrapper as SQLite


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    """Answer "ok". A failure becomes a 503, as on any page."""
    database = connections["default"]
    with database.cursor() as cursor:
        if isinstance(database, SQLite):
            # A trial write would have to wait its turn behind a long run.
            database.refuse_unless_writable()
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
        else:
            cursor.execute("DELETE FROM django_migrations WHERE false")
    return HttpResponse("ok\n", content_type="text/plain")
