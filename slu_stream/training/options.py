"""Training options and their validation."""

from collections.abc import Callable
from typing import Annotated, Literal

import msgspec

from slu_stream.decoders.registry import DecoderName
from slu_stream.errors import DataError

ProgressCallback = Callable[[str, float], None]
"""Called with the name of a stage and the fraction of it that is done, from 0 to 1."""


class TrainingOptions(msgspec.Struct, frozen=True):
    """The options of `slu_stream.train` and `slu-stream train`."""

    decoder: DecoderName = "crf"
    unit: Literal["word", "char"] | None = None
    """None: characters for Chinese and Japanese, else words."""
    use_lexicon: Literal["none", "feature", "data", "both"] = "both"
    """How the CRF learns from lexicons. Values are linked to them whatever this says."""
    vectors: str | None = None
    """The pretrained encoder that supplies word vectors: "auto", a name on Hugging Face, or a directory."""

    port_to: str | None = None
    """The language that the model is to understand, if it is not the examples'."""
    translators: tuple[str, ...] = ()
    parallel: tuple[str, ...] = ()
    translator_timeout: Annotated[float, msgspec.Meta(gt=0)] = 60
    port_by: Literal["projection", "translation"] = "projection"
    """Train on the translated examples, or translate the hypotheses at run time."""
    translations: Annotated[int, msgspec.Meta(ge=1, le=20)] = 5
    unique_translations: bool = False

    def __post_init__(self) -> None:
        if self.vectors == "":
            raise ValueError("vectors must be 'auto', an encoder's name or a directory, not ''")
        if self.vectors is not None and self.decoder != "crf":
            raise ValueError(f"only the crf decoder uses vectors, not the decoder {self.decoder!r}")
        if self.port_to and not (self.translators or self.parallel):
            raise ValueError("porting needs a translator or a parallel file")
        if not self.port_to and (self.translators or self.parallel or self.port_by == "translation"):
            raise ValueError("translations need a language to port to")


def parse_options(**values: object) -> TrainingOptions:
    """Validate `values` as options; None leaves one at its default. Raise DataError if they are invalid."""
    try:
        return msgspec.convert(
            {name: value for name, value in values.items() if value is not None}, TrainingOptions
        )
    except msgspec.ValidationError as error:
        raise DataError(f"bad training option: {error}") from None
