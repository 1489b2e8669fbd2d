"""A question of every type."""

GENDER = {
    "code": "gender",
    "place": "before",
    "text": "Gender?",
    "choices": {"en": ["Woman", "Man"], "zh-hans": ["女", "男"]},
}
EVERY_TYPE = [
    GENDER,
    {
        "code": "years",
        "place": "before",
        "type": "number",
        "text": "Age?",
        "minimum": 10,
        "maximum": 120,
        "role": "screening",
        "accept": "18..",
    },
    {
        "code": "feel",
        "type": "two-ended",
        "text": "Feels",
        "choices": ["dull", "fun"],
        "dont_know": True,
    },
    {
        "code": "why",
        "type": "multiple",
        "text": "Why?",
        "choices": ["Old", "Long", "Known"],
        "shuffle": True,
        "show_if": {"good": [1, 2]},
    },
    *["picks", "attention", "known", "liked", "unexpected", "unwanted", "favourite", "guess"],
]
