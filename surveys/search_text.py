"""The form in which titles are stored for searching, and in which a search is compared.

“Matrix, The (1999)” becomes `|matrixthe1999|thematrix|matrix| matrix the 1999 `: the names that it
goes by, without spaces, and then its words. So a search needs only LIKE, which every database has.
"""

import re
import unicodedata

BETWEEN_NAMES = "|"
MOST_BRACKETS = 3  # at the end of a title, with its year or its other names

WORD = re.compile(r"[^\W_]+")
# Letters that Unicode does not take apart, and signs that people spell out or leave out.
RESPELLED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "&": " and "}
    | dict.fromkeys("'’‘ʼ`´", "")
)
ENGLISH_ARTICLES = {"the", "a", "an"}
# As catalogues put them last. At the start they could be words, as in “Die Hard”.
ARTICLES = ENGLISH_ARTICLES | {"le", "la", "les", "l", "un", "une", "el", "los", "las", "il"}
ARTICLES |= {"der", "die", "das", "ein", "eine", "de", "het", "den", "det", "o", "os", "as"}


def words_of(text: str) -> list[str]:
    """Without case, accents or punctuation, so that "amelie" finds Amélie on every database."""
    text = text.casefold().translate(RESPELLED)
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text).casefold().translate(RESPELLED)
        text = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return WORD.findall(text)


def without_article(words: list[str]) -> list[str]:
    return words[1:] if len(words) > 1 and words[0] in ENGLISH_ARTICLES else words


def of_item(title: str, subtitle: str) -> str:
    title_words = words_of(title)
    names = ["".join(title_words)]
    for name in names_in(title):
        names += spellings(name, title_words if name == title else words_of(name))
    between_bars = BETWEEN_NAMES.join(["", *filter(None, dict.fromkeys(names)), ""])
    subtitle_words = words_of(subtitle)
    words = [*title_words, *subtitle_words]
    if len(subtitle_words) > 1:
        words.append("".join(subtitle_words))  # so that "jk" finds J. K.
    return f"{between_bars} {' '.join(words)} "


def names_in(title: str) -> list[str]:
    """The title without the brackets at its end, and what they hold other than a year."""
    title = title.replace("（", "(").replace("）", ")")
    others = []
    for _bracket in range(MOST_BRACKETS):
        before, _opening, inside = title.rpartition("(")
        if not (before and inside.endswith(")")):
            break
        title = before.rstrip()
        if any(map(str.isalpha, inside)):
            others.append(inside.removeprefix("a.k.a."))
    return [title, *others]


def spellings(name: str, words: list[str]) -> list[str]:
    """With its article first, and without it."""
    _rest, comma, last = name.rpartition(",")
    if comma and len(words) > 1 and words[-1] in ARTICLES and words_of(last) == words[-1:]:
        return ["".join([words[-1], *words[:-1]]), "".join(words[:-1])]
    return ["".join(words), "".join(without_article(words))]
