"""Reading and word alignment of a parallel corpus: sentences in the domain's language, with translations."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from slu_stream.errors import DataError
from slu_stream.formats.files import make_line_error, read_lines
from slu_stream.jit.arrays import FloatArray
from slu_stream.text.alphabet import fold_text
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.porting.alignment import align_words
from slu_stream.training.spans import TokenisedSentence

_MAX_SENTENCE_LENGTH = 100


class AlignedPair(NamedTuple):
    """A sentence and its translation, with their word alignment."""

    source: TokenisedSentence
    target: TokenisedSentence
    links: FloatArray
    """[source token, target token]: the posterior that the two are aligned."""

    def swap_sides(self) -> AlignedPair:
        return AlignedPair(self.target, self.source, self.links.T)


def read_parallel_file(path: Path) -> Iterator[tuple[str, str]]:
    """Yield the (sentence, translation) of each non-empty line of a tab-separated file.

    Raises DataError if a line does not have two columns, or if the file has no sentences.
    """
    is_empty = True
    for line_number, line in read_lines(path):
        if line.strip():
            columns, is_empty = [column.strip() for column in line.rstrip().split("\t")], False
            if len(columns) != 2 or not all(columns):
                actual = f"{len(columns)} columns" if len(columns) > 2 else "only one of the two"
                raise make_line_error(
                    path, line_number, f"expected a sentence, a tab and its translation, but found {actual}"
                )
            yield _unquote_cell(columns[0]), _unquote_cell(columns[1])
    if is_empty:
        raise DataError(f"{path} has no sentences")


def _unquote_cell(cell: str) -> str:
    """Undo the quoting that spreadsheets apply to a cell that contains a quote or a comma."""
    return cell[1:-1].replace('""', '"') if len(cell) > 2 and cell[0] == cell[-1] == '"' else cell


def align_pairs(
    texts: list[tuple[str, str]], source_tokeniser: Tokeniser, target_tokeniser: Tokeniser
) -> list[AlignedPair]:
    """Tokenise and align the distinct pairs of `texts`, skipping those with an empty or overlong side."""
    sentences = [
        (TokenisedSentence(source, source_tokeniser), TokenisedSentence(target, target_tokeniser))
        for source, target in dict.fromkeys(texts)
    ]
    sentences = [
        pair for pair in sentences if all(0 < len(sentence.keys) <= _MAX_SENTENCE_LENGTH for sentence in pair)
    ]
    if not sentences:
        raise DataError(
            f"there is no pair of sentences of 1 to {_MAX_SENTENCE_LENGTH} words "
            "to learn the translation from"
        )
    links = align_words([(_fold_words(source), _fold_words(target)) for source, target in sentences])
    return [AlignedPair(*pair, posteriors) for pair, posteriors in zip(sentences, links)]


def _fold_words(sentence: TokenisedSentence) -> list[str]:
    return [fold_text(word).rstrip(".") for word in sentence.get_token_texts()]
