"""The server's layers.

Django runs as WSGI in a fixed set of threads. Under its own ASGI handler, each request
would change threads once per middleware and open a new database connection.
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

wsgi = handing_over_downloads(get_wsgi_application())
django = WSGIMiddleware(cast(Any, wsgi), workers=settings.THREADS)

# These read models, which `get_wsgi_application` has loaded.
from campaign.hosting.senders import sender_of  # noqa: E402
from campaign.live.streams import Streams  # noqa: E402

whole_requests = WholeBodies(cast(App, django), django.executor, sender_of)
pages: App = Downloads(whole_requests, django.executor)

application = ServeStaticASGI(
    Streams(pages),
    root=assets.collect(),
    prefix=assets.static(""),
    immutable_file_test=".",
    allow_all_origins=False,
)
