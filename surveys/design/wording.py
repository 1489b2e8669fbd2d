"""A study's consent text, instructions and debrief."""

from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from blindtaste.core.texts import Text
from surveys.design import labels
from surveys.models import Study

# This preset leaves HTML as text and refuses script links. Images stay off: they would call third
# parties.
MARKDOWN = MarkdownIt("js-default").disable("image")


def text_of(study: Study, name: str) -> Text:
    """The study's own text of that name, or else the standard one."""
    if own := getattr(study, name):
        return own
    paragraphs = [name]
    if name == "consent" and (study.series or study.repeat_people):
        paragraphs.append("consent-series")
    if name == "consent" and study.export_user_ids:
        paragraphs.append("consent-user-id")
    return {
        language: "\n\n".join(labels.standard(paragraph, language) for paragraph in paragraphs)
        for language in study.possible_languages
    }


def markdown(text: str) -> SafeString:
    return mark_safe(MARKDOWN.render(text))
