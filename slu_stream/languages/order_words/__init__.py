"""The closed classes of words that structure an order, for each language."""

from importlib import import_module

from slu_stream.languages import LANGUAGE_CODES, get_language
from slu_stream.languages.order_words.record import OrderWords


def get_order_words(language: str) -> OrderWords | None:
    """Return the classes for a language tag, or None if the language has none."""
    code = get_language(language).code
    if code not in LANGUAGE_CODES:
        return None
    order_words: OrderWords = import_module(f"slu_stream.languages.order_words.{code}").ORDER_WORDS
    return order_words
