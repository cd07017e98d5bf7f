"""The server's layers. Django runs as WSGI in a fixed set of threads: under its own ASGI handler each request would
change threads once per middleware and open a new database connection.
"""

import os
from typing import Any, cast

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from servestatic import ServeStaticASGI

from campaign.hosting import assets
from campaign.hosting.bodies import App, WholeBodies

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "campaign.settings")

pages: App = WholeBodies(cast(App, WSGIMiddleware(cast(Any, get_wsgi_application()), workers=settings.THREADS)))

from campaign.live.streams import Streams  # noqa: E402  (it reads models, which the line above has loaded)

application = ServeStaticASGI(
    Streams(pages), root=assets.collect(), prefix=assets.static(""), immutable_file_test=".", allow_all_origins=False
)
