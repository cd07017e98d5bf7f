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
from campaign.hosting.downloads import Downloads, handing_over_downloads

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "campaign.settings")

django = WSGIMiddleware(
    cast(Any, handing_over_downloads(get_wsgi_application())), workers=settings.THREADS
)

# These read models, which the line above has loaded.
from campaign.hosting.senders import sender_of  # noqa: E402
from campaign.live.streams import Streams  # noqa: E402

pages: App = Downloads(
    WholeBodies(cast(App, django), django.executor, sender_of), django.executor
)

application = ServeStaticASGI(
    Streams(pages),
    root=assets.collect(),
    prefix=assets.static(""),
    immutable_file_test=".",
    allow_all_origins=False,
)
