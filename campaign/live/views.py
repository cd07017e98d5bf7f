from django.http import HttpResponse

from campaign.live.streams import LOOK, SCOPE_KEY
from campaign.live.watch import Watch
from campaign.views.play.page import Visit, table_page


@table_page(acts=False)
def events(visit: Visit) -> HttpResponse:
    """Answers with one event, for whatever the page missed while it was not listening. `Streams` sends the rest."""
    request = visit.request
    if request.method == "GET":
        watch = Watch.of(
            visit.view.seat,
            request.session.session_key or "",
            hears_secrets=visit.view.gm,
        )
        request.META.get("asgi.scope", {}).get(SCOPE_KEY, []).append(watch)
    headers = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}
    return HttpResponse(LOOK, content_type="text/event-stream", headers=headers)
