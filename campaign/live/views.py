"""The address at which a page listens for changes."""

from django.http import HttpResponse

from campaign.live.streams import LOOK, SCOPE_KEY
from campaign.live.watch import Watch
from campaign.views.play.page import Visit, table_page


@table_page(acts=False)
def events(visit: Visit) -> HttpResponse:
    """Answer with one event, for whatever the page missed. `Streams` sends the rest."""
    request = visit.request
    if request.method == "GET":
        session = request.session.session_key or ""
        watch = Watch.of(visit.view.seat, session, hears_secrets=visit.view.gm)
        scope = request.META.get("asgi.scope", {})
        if SCOPE_KEY in scope:
            scope[SCOPE_KEY].append(watch)
    headers = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}
    return HttpResponse(LOOK, content_type="text/event-stream", headers=headers)
