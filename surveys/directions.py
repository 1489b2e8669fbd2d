"""Which way is better, for a construct or an A/B outcome whose study does not say. No Django."""

import re

HIGHER = "higher"
LOWER = "lower"

# Names are compared in lower case, with only their letters.
LOWER_CONSTRUCTS = {"privacyconcern", "privacyconcerns", "choicedifficulty"}
OUTCOMES = {
    HIGHER: [
        "revenue",
        "sales",
        "spend",
        "profit",
        "orders",
        "purchases",
        "purchased",
        "conversion",
        "conversions",
        "converted",
        "clicks",
        "clicked",
        "ctr",
        "clickthrough",
        "retention",
        "retained",
        "engagement",
        "plays",
        "likes",
        "watchtime",
        "收入",
        "营收",
        "營收",
        "点击",
        "點擊",
        "转化",
        "轉化",
        "留存",
    ],
    LOWER: [
        "churn",
        "churned",
        "bounce",
        "bounces",
        "unsubscribes",
        "unsubscribed",
        "cancellations",
        "cancelled",
        "refunds",
        "refund",
        "complaints",
        "skips",
        "skip",
        "errors",
        "error",
        "latency",
        "流失",
        "退订",
        "退訂",
        "退款",
        "投诉",
        "投訴",
        "跳出",
    ],
}
# Words that change the unit and not the direction.
# Any other word might turn it round, as "to" does in "days to churn".
UNITS = {
    "rate",
    "count",
    "total",
    "per",
    "user",
    "day",
    "days",
    "d",
    "week",
    "month",
    "ms",
    "usd",
    "eur",
}
CHINESE_RATE = "率"  # a suffix, with no space before it


def words_of(name: str) -> list[str]:
    """The runs of letters, in lower case."""
    return re.findall(r"[^\W\d_]+", name.casefold())


def of_construct(name: str) -> str:
    letters = "".join(words_of(name))
    return LOWER if letters in LOWER_CONSTRUCTS else HIGHER


def of_outcome(name: str) -> str | None:
    """None for a name that does not tell: no algorithm is then called better on it."""
    words = [word for word in words_of(name) if word not in UNITS]
    stem = "".join(words).removesuffix(CHINESE_RATE)
    for direction, stems in OUTCOMES.items():
        if stem in stems:
            return direction
    return None
