"""Screening, checks and conditions held labels, and now hold ids. Empty lines in a scale now count as points."""

import re

from django.db import migrations

BUILT_IN_LANGUAGES = ["en", "zh-hans", "zh-hant"]
YES_AND_NO = {"yes": "yes", "no": "no", "是": "yes", "否": "no"}
AGREE_7 = [
    "Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree",
    "非常不同意|不同意|有点不同意|中立|有点同意|同意|非常同意",
    "非常不同意|不同意|有點不同意|中立|有點同意|同意|非常同意",
]
# Name: the lowest value, what it becomes side by side, and its labels in each language.
BANK_SCALES = {
    "agree-5": (
        1,
        "compare-5",
        ["Strongly disagree|Disagree|Neutral|Agree|Strongly agree", "非常不同意|不同意|中立|同意|非常同意"],
    ),
    "agree-7": (1, "compare-7", AGREE_7),
    "agree-7-centred": (-3, "compare-7", AGREE_7),
    "compare-5": (
        1,
        "compare-5",
        [
            "Much more A|A bit more A|About the same|A bit more B|Much more B",
            "明显是 A|略偏向 A|差不多|略偏向 B|明显是 B",
            "明顯是 A|略偏向 A|差不多|略偏向 B|明顯是 B",
        ],
    ),
    "compare-7": (
        1,
        "compare-7",
        [
            "Much more A|More A|A bit more A|About the same|A bit more B|More B|Much more B",
            "明显是 A|偏向 A|略偏向 A|差不多|略偏向 B|偏向 B|明显是 B",
            "明顯是 A|偏向 A|略偏向 A|差不多|略偏向 B|偏向 B|明顯是 B",
        ],
    ),
}


def lines(text):
    return [line.strip() for line in text.splitlines() if line.strip()]


def loosely(name):
    return name.casefold().removeprefix("+")


def is_named(label, answer):
    """An answer was typed with the study's kind of item in place of a label's {item} or {items}."""
    pattern = ".+".join(map(re.escape, re.split(r"\{items?\}", loosely(label))))
    return re.fullmatch(pattern, loosely(answer))


def wordings_of(study, scale):
    """A label that was corrected after opening is found in the audit log."""
    fixes = study.events.filter(action="wording", detail__startswith=f"{scale.name} labels [").order_by("pk")
    replaced = [fix.detail.partition("]: “")[2].partition("” → “")[0] for fix in fixes]
    return [lines(text) for text in [*replaced, scale.labels.get(study.language, ""), *scale.labels.values()]]


def points_of(study, question):
    name = question.scale or (question.construct and question.construct.scale) or study.scale
    if scale := study.scales.filter(name=name).first():
        start, wordings = scale.start, wordings_of(study, scale)
    elif name in BANK_SCALES:
        compares = study.design == "side-by-side" and question.place == "list" and not question.role
        start, _paired, versions = BANK_SCALES[BANK_SCALES[name][1] if compares else name]
        wordings = [version.split("|") for version in versions]
    else:
        return []
    numbers = [str(start + index) for index in range(max(map(len, wordings)))]
    return [*zip(numbers, numbers), *(pair for labels in wordings for pair in zip(labels, numbers))]


def id_of(study, question, answer):
    if question is None or question.type == "number":
        return answer
    if question.type == "two-ended":  # its labels are the number and, at the ends, a word
        return loosely(answer).split(" ")[0]
    if question.type == "yes-no":
        names = YES_AND_NO.items()
    elif question.type == "scale":
        names = points_of(study, question)
    else:
        codes = question.codes or lines(question.choices.get(study.language) or min(question.choices.items())[1])
        names = [(code, code) for code in codes if "{item" not in code]  # the others were typed as their ids
    # Of "Many {items}" and "{items}", the longer label is the one that "Many films" means.
    fitting = [(name, id_) for name, id_ in names if is_named(name, answer)]
    exact = [id_ for name, id_ in fitting if "{item" not in name]
    return next(iter(exact), None) or max(fitting, key=lambda pair: len(pair[0]), default=("", answer))[1]


def convert(apps, schema_editor):
    for study in apps.get_model("surveys", "Study").objects.using(schema_editor.connection.alias):
        for scale in study.scales.all():
            scale.labels = {code: "\n".join(lines(text)) for code, text in scale.labels.items()}
            scale.save()
        questions = {question.code: question for question in study.questions.all()}
        answerable = {
            code: question
            for code, question in questions.items()
            if question.choices or question.type in {"scale", "yes-no"}
        }
        for question in questions.values():
            question.accept = [id_of(study, answerable.get(question.code), answer) for answer in question.accept]
            question.show_if = {
                code: [id_of(study, answerable.get(code), answer) for answer in answers]
                for code, answers in question.show_if.items()
            }
            question.save()
        # A study that has been opened keeps its languages, since people may be halfway in one of them.
        if study.state == "draft" and study.languages == BUILT_IN_LANGUAGES:
            study.languages = None
        elif not study.languages:
            study.languages = [study.language]
        study.save()


class Migration(migrations.Migration):
    dependencies = [("surveys", "0003_choices_and_languages")]
    operations = [migrations.RunPython(convert)]
