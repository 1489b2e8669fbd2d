"""The form in which titles are stored for searching, and in which a search is compared."""

import unicodedata


def searchable(text: str) -> str:
    """Without case or accents, so that "amelie" finds Amélie on every database."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in decomposed if not unicodedata.combining(letter))


def of_item(title: str, subtitle: str) -> str:
    return searchable(f"{title} {subtitle}")
