"""One record for each measure of what participants said of single items, or of what they did.

`analysis.study.derived` computes them, and the report names them.
"""

from analysis.metrics.measures import Measure
from blindtaste.core.i18n.translation import gettext_noop
from surveys.directions import HIGHER, LOWER


def rate_key(role: str) -> str:
    """The key for the share of items that got a yes to the question with this role."""
    return f"{role} rate"


NOVELTY_RATE = Measure("novelty rate", gettext_noop("Novelty: items that were new"), HIGHER)
SERENDIPITY_RATE = Measure(
    "serendipity rate",
    gettext_noop("Serendipity: items that were new, liked and unexpected"),
    HIGHER,
)
SECONDS_PER_LIST = Measure("seconds per list", gettext_noop("Seconds per list"), None)
SECONDS_OUTSIDE = Measure("seconds outside", gettext_noop("Seconds in the outside system"), None)
SECONDS_TO_DECIDE = Measure("seconds to decide", gettext_noop("Seconds to decide"), None)
ITEMS_CHOSEN = Measure("items chosen", gettext_noop("Items chosen"), None)
RANK_CHOSEN = Measure("rank chosen", gettext_noop("Rank of the items chosen"), None)
SHARE_OF_CHOICES = Measure("share of choices", gettext_noop("Share of a pair's choices"), HIGHER)
# By what was done with the items.
ITEMS_ACTED_ON = {
    "opened": Measure("items opened", gettext_noop("Items opened"), None),
    "unfolded": Measure("items unfolded", gettext_noop("Descriptions unfolded"), None),
    "played": Measure("items played", gettext_noop("Items played"), None),
    "followed": Measure("links followed", gettext_noop("Links followed"), None),
}
SECONDS_ACTING = {
    "opened": Measure("seconds read", gettext_noop("Seconds of reading"), None),
    "played": Measure("seconds played", gettext_noop("Seconds of playing"), None),
}
LATENCY = Measure("latency", gettext_noop("Recommender's latency in seconds"), LOWER)

# In the order of a report's rows.
OBSERVED_MEASURES = [
    NOVELTY_RATE,
    SERENDIPITY_RATE,
    Measure(rate_key("liked"), gettext_noop("Items that were liked"), HIGHER),
    Measure(rate_key("unexpected"), gettext_noop("Items that were unexpected"), HIGHER),
    Measure(rate_key("unwanted"), gettext_noop("Items that should not be recommended"), LOWER),
    SHARE_OF_CHOICES,
    ITEMS_CHOSEN,
    RANK_CHOSEN,
    SECONDS_TO_DECIDE,
    *ITEMS_ACTED_ON.values(),
    *SECONDS_ACTING.values(),
    SECONDS_PER_LIST,
    SECONDS_OUTSIDE,
    LATENCY,
    # The scores of a question that has people pick items.
    Measure("picks", gettext_noop("Items picked"), HIGHER),
    Measure("first pick", gettext_noop("Position of the first pick"), LOWER),
]
