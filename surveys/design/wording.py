"""The standard texts of a study, and which language a person gets."""

from collections.abc import Iterator, Sequence

from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _
from django.utils.translation.trans_real import parse_accept_lang_header
from markdown_it import MarkdownIt

from blindtaste.core.texts import Text, in_each_language
from surveys.models import Study

STANDARD = {
    "consent": _(
        "We will show you suggested {items} and ask what you think of them. Taking part is "
        "voluntary. Your answers are analysed under a pseudonym. You can stop at any time and have "
        "them erased."
    ),
    "instructions": _(
        "There are no right or wrong answers. Criticism is welcome and never affects any reward."
    ),
    "debrief": _(
        "This study compares methods of making suggestions. We did not say which method made "
        "which list, so that only the suggestions themselves were judged."
    ),
}
# Browsers name a region; our translations are by script.
CHINESE = {
    "zh-tw": "zh-hant",
    "zh-hk": "zh-hant",
    "zh-mo": "zh-hant",
    "zh-cn": "zh-hans",
    "zh-sg": "zh-hans",
    "zh": "zh-hans",
}
# This preset leaves HTML as text and refuses script links. Images stay off: they would call third
# parties.
MARKDOWN = MarkdownIt("js-default").disable("image")


def text_of(study: Study, name: str) -> Text:
    """The study's own text of that name, or else the standard one."""
    return getattr(study, name) or in_each_language(study.possible_languages, STANDARD[name])


def markdown(text: str) -> SafeString:
    return mark_safe(MARKDOWN.render(text))


def browser_language(offered: Sequence[str], accept_language: str) -> str:
    """The first of those offered is the fallback."""
    for tag, _quality in parse_accept_lang_header(accept_language):
        for code in codes_for(tag):
            if code in offered:
                return code
    return offered[0]


def codes_for(tag: str) -> Iterator[str]:
    """The languages that would serve a browser's tag, the closest first: `de-at`, then `de`."""
    parts = tag.lower().split("-")
    for length in range(len(parts), 0, -1):
        code = "-".join(parts[:length])
        yield code
        if code in CHINESE:
            yield CHINESE[code]
