"""Which way is better, for a construct or an A/B outcome whose study does not say. No Django."""

import re

HIGHER, LOWER = "higher", "lower"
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
# Words that change the unit and not the direction. Any other might turn it round, as in "days to
# churn".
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


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", name.casefold())


def of_construct(name: str) -> str:
    return LOWER if "".join(words_of(name)) in {"privacyconcern", "privacyconcerns"} else HIGHER


def of_outcome(name: str) -> str | None:
    """None for a name that does not tell: no algorithm is then called better on it."""
    stem = "".join(word for word in words_of(name) if word not in UNITS).removesuffix("率")
    return next((direction for direction, names in OUTCOMES.items() if stem in names), None)
