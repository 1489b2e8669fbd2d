"""The study file's keys, and the fields or files that they stand for."""

SAME_NAME = (
    "language slug title languages item_kind item_name consent instructions debrief design "
    "list_length "
    "algorithms_per_person pairs_per_person rounds double_blind scale primary shuffle composite "
    "capacity quotas attributes"
)
SETTINGS = {name: name for name in SAME_NAME.split()} | {
    "preferences.count": "preferences",
    "preferences.rate": "rate_preferences",
    "sample.strata": "strata",
    "sample.bands": "bands",
    "sample.size": "sample_size",
    "sample.target": "target",
    "sample.allocation": "allocation",
    "sample.spread": "spread",
    "sample.seed": "seed",
    "sample.filters": "filters",
    "sample.skip_studies": "skip_studies",
    "sample.rest_days": "rest_days",
    "sample.only_with_lists": "only_with_lists",
    "weighting.rake": "rake",
    "weighting.importance": "importance",
    "quality.seconds_per_question": "seconds_per_question",
    "quality.exclude_on": "exclude_on",
    "fieldwork.opens_at": "opens_at",
    "fieldwork.closes_at": "closes_at",
    "fieldwork.close_after": "close_after",
    "fieldwork.close_when_decided": "close_when_decided",
    "fieldwork.finish_minutes": "finish_minutes",
    "fieldwork.hold_minutes": "hold_minutes",
    "fieldwork.entries_per_address": "entries_per_address",
    "fieldwork.shared_devices": "shared_devices",
    "fieldwork.platform": "platform",
    "fieldwork.id_parameter": "id_parameter",
    "fieldwork.exits": "exits",
    "reward.amount": "reward",
    "reward.bonus": "bonus",
    "reward.release": "release",
    "reward.currency": "currency",
    "offline.relevant_rating": "relevant_rating",
    "experiment.arm_column": "arm_column",
    "experiment.planned_split": "planned_split",
    "experiment.better": "better_outcomes",
}
FILES = {
    "catalogue": "catalogue",
    "panel": "panel",
    "weighting.population": "population",
    "reward.vouchers": "vouchers",
    "offline.history": "history",
    "offline.holdout": "holdout",
    "offline.predictions": "predictions",
    "experiment.outcomes": "outcomes",
}
LISTS = ["template", "algorithms", "scales", "constructs", "questions", "order"]
SCALE = ["name", "labels", "start"]
QUESTION = [
    "code",
    "text",
    "paired_text",
    "type",
    "place",
    "scale",
    "reversed",
    "choices",
    "shuffle",
    "last",
    "exclusive",
    "required",
    "dont_know",
    "minimum",
    "maximum",
    "role",
    "accept",
    "show_if",
]
