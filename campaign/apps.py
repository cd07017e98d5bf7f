import gc

from django.apps import AppConfig


class CampaignConfig(AppConfig):
    name = "campaign"

    def ready(self) -> None:
        # A long run makes a few hundred thousand small values and no cycles. At
        # Python's usual threshold of 700, a sixth of its time goes on looking for some.
        gc.set_threshold(50_000, 100)
