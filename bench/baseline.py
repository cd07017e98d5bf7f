"""The yardsticks: Django on SQLite as a new project has it, with nothing of Sennight's.

baseline.py serve FOLDER PORT
    serves /page, which is empty but for the name of whoever came through /enter
baseline.py rows FOLDER COUNT
    prints the seconds taken to save COUNT weeks of one character, a row at a time
"""

import sys
from pathlib import Path
from time import perf_counter

import django
import uvicorn
from django.conf import settings
from django.contrib import auth
from django.core.asgi import get_asgi_application
from django.core.management import call_command
from django.db import connection, models, transaction
from django.http import HttpRequest, HttpResponse
from django.urls import path

STOCK_MIDDLEWARE = (
    "middleware.security.SecurityMiddleware",
    "contrib.sessions.middleware.SessionMiddleware",
    "middleware.common.CommonMiddleware",
    "middleware.csrf.CsrfViewMiddleware",
    "contrib.auth.middleware.AuthenticationMiddleware",
    "middleware.clickjacking.XFrameOptionsMiddleware",
)


def enter(request: HttpRequest) -> HttpResponse:
    visitor, _ = auth.get_user_model().objects.get_or_create(username="visitor")
    auth.login(request, visitor)
    return HttpResponse()


def empty_page(request: HttpRequest) -> HttpResponse:
    """Two queries: the session, and its user."""
    return HttpResponse(f"<p>{request.user}</p>")


urlpatterns = [path("enter", enter), path("page", empty_page)]


def set_up(folder: Path) -> None:
    options = {
        "transaction_mode": "IMMEDIATE",
        "init_command": "PRAGMA journal_mode=WAL",
    }
    settings.configure(
        ALLOWED_HOSTS=["127.0.0.1"],
        DATABASES={
            "default": {
                "ENGINE": "django.db.backends.sqlite3",
                "NAME": folder / "stock",
                "OPTIONS": options,
            }
        },
        INSTALLED_APPS=[
            f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions")
        ],
        MIDDLEWARE=[f"django.{name}" for name in STOCK_MIDDLEWARE],
        ROOT_URLCONF=__name__,
        SECRET_KEY="guards nothing",
    )
    django.setup()


def serve(port: int) -> None:
    call_command("migrate", verbosity=0)
    uvicorn.run(
        get_asgi_application(),
        host="127.0.0.1",
        port=port,
        lifespan="off",
        log_level="error",
    )


def save_rows(weeks: int) -> None:
    """Time the obvious way: an update and an insert a week, all in one transaction."""

    class Progress(models.Model):
        points = models.IntegerField(default=0)

        class Meta:
            app_label = "stock"

    class Line(models.Model):
        progress = models.ForeignKey(Progress, models.PROTECT)
        roll = models.JSONField()

        class Meta:
            app_label = "stock"

    with connection.schema_editor() as schema:
        for model in (Progress, Line):
            schema.create_model(model)
    progress = Progress()
    progress.save()
    began = perf_counter()
    with transaction.atomic():
        for week in range(1, weeks + 1):
            progress.points = week
            progress.save()
            Line._default_manager.create(
                progress=progress, roll={"week": week, "faces": [6, 3], "needed": 15}
            )
    print(perf_counter() - began)


if __name__ == "__main__":
    job, folder, number = sys.argv[1:]
    set_up(Path(folder))
    {"serve": serve, "rows": save_rows}[job](int(number))
