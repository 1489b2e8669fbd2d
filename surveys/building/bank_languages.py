"""Keeps a draft's questions from the bank in the languages that the draft names."""

from blindtaste.core.texts import Text, language_for
from surveys.design import bank
from surveys.models.locks import LockedStudy


def match(study: LockedStudy) -> None:
    """Leaves alone a question that the researcher has reworded."""
    for question in study.questions.all():
        text = question.text
        paired_text = question.paired_text
        if not is_the_banks(study, text) or (paired_text and not is_the_banks(study, paired_text)):
            continue
        question.text = matched(study, text)
        question.paired_text = matched(study, paired_text) if paired_text else {}
        if question.text != text or question.paired_text != paired_text:
            question.save(update_fields=["text", "paired_text"])


def is_the_banks(study: LockedStudy, text: Text) -> bool:
    """Whether the English, and the version in the main language, are as in the bank."""
    original = bank.wordings().get(text.get("en", ""))
    if not original:
        return False
    source = language_for(text, study.language)
    return text[source] == bank.version(original, source)


def matched(study: LockedStudy, text: Text) -> dict[str, str]:
    """The researcher's own translations stay, even in a language that is no longer named."""
    original = bank.wordings()[text["en"]]
    named = {code: bank.version(original, code) for code in bank.further_languages(study)}
    kept = {
        code: version
        for code, version in text.items()
        if code in bank.LANGUAGES or version != bank.version(original, code)
    }
    return {code: version for code, version in (named | kept).items() if version}
