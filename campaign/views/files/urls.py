from django.urls import include, path, re_path

from campaign.views.files import exporting, importing, printing, recap
from campaign.views.repeats import noting_its_key

# A path with an "import" segment may carry a large body: see campaign.hosting.bodies.
pages = [
    path("files/", importing.files, name="files"),
    path("files/import/", importing.import_sheets, name="import_sheets"),
    path("files/campaign.json", exporting.document, name="export_document"),
    re_path(
        r"^files/(?P<what>sheets|history|template)\.(?P<format>csv|xlsx)$",
        exporting.view,
        name="export_table",
    ),
    path("recap/", recap.recap, name="recap"),
    path("party/print/", printing.party, name="print_party"),
    path("characters/<slug:id>/print/", printing.character, name="print_character"),
]

urlpatterns = [
    path("import/", noting_its_key(importing.import_campaign), name="import_campaign"),
    path("c/<slug:campaign_id>/", include(pages)),
]
