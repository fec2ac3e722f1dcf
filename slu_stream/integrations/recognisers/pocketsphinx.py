"""Adapter for PocketSphinx. It has no event API, so the adapter takes audio and runs the decoder itself."""

from collections.abc import Iterator
from importlib import import_module
from itertools import islice
from typing import Any

from slu_protocol import Hypothesis
from slu_stream.errors import InputError
from slu_stream.extras import require_extra
from slu_stream.integrations.recognisers.adapter import Adapter, AnyTarget
from slu_stream.integrations.recognisers.turns import FinalSegment, PartialSegment, RecognitionEvent

_MAX_HYPOTHESES = 10
_MAX_LATTICE_PATHS = 50  # More than the n-best size, because many lattice paths have the same words.


class PocketSphinx[Target: AnyTarget](Adapter[Target]):
    """Adapter for PocketSphinx. A pause in the speech ends the turn.

    `feed` takes 16-bit mono samples at the decoder's sample rate, in chunks of any size. `decoder` is a
    `pocketsphinx.Decoder`; the default has the US English model, at 16 kHz.
    """

    def __init__(self, target: Target, decoder: Any = None, *, auto_end: bool = True) -> None:
        super().__init__(target, auto_end=auto_end)
        with require_extra("pocketsphinx"):
            self._pocketsphinx = import_module("pocketsphinx")
        self._decoder = self._pocketsphinx.Decoder(loglevel="FATAL") if decoder is None else decoder
        self._endpointer = self._create_endpointer()
        self._audio_buffer = bytearray()
        self._in_utterance = False

    def _create_endpointer(self) -> Any:
        return self._pocketsphinx.Endpointer(sample_rate=int(self._decoder.config["samprate"]))

    def _parse_event(self, event: object) -> Iterator[RecognitionEvent]:
        """Decode the audio chunk `event`. Yield a final for each utterance that ends, then the open one's
        partial.
        """
        self._audio_buffer += _convert_audio_to_bytes(event)
        frame_bytes = self._endpointer.frame_bytes
        # One sample (2 bytes) stays buffered, because the endpointer cannot be flushed with an empty frame.
        while len(self._audio_buffer) >= frame_bytes + 2:
            self._decode_speech(self._endpointer.process(bytes(self._audio_buffer[:frame_bytes])))
            del self._audio_buffer[:frame_bytes]
            if self._in_utterance and not self._endpointer.in_speech:
                yield self._end_utterance()
        if self._in_utterance:
            yield PartialSegment([Hypothesis(self._get_best_text())])

    def _flush_recogniser(self) -> Iterator[RecognitionEvent]:
        """Decode the buffered speech, reset the endpointer, and yield the final of any open utterance."""
        if self._endpointer.in_speech:
            self._decode_speech(
                self._endpointer.end_stream(bytes(self._audio_buffer[: len(self._audio_buffer) // 2 * 2]))
            )
        self._audio_buffer.clear()
        self._endpointer = self._create_endpointer()
        if self._in_utterance:
            yield self._end_utterance()

    def _decode_speech(self, speech: bytes | None) -> None:
        """Pass the endpointer's output to the decoder, starting an utterance if none is open."""
        if not speech:
            return
        if not self._in_utterance:
            self._decoder.start_utt()
            self._in_utterance = True
        self._decoder.process_raw(speech)

    def _get_best_text(self) -> str:
        hypothesis = self._decoder.hyp()
        return hypothesis.hypstr if hypothesis else ""

    def _end_utterance(self) -> FinalSegment:
        """End the utterance and return its distinct hypotheses. It is unsafe to call `nbest` any earlier.

        The decoder's n-best scores are nearly uniform and unsorted, so only the ranks are used.
        """
        self._decoder.end_utt()
        self._in_utterance = False
        best_text = self._get_best_text()
        path_texts = [path.hypstr for path in islice(self._decoder.nbest() or (), _MAX_LATTICE_PATHS) if path]
        return FinalSegment(
            [Hypothesis(text) for text in dict.fromkeys([best_text, *path_texts])][:_MAX_HYPOTHESES]
        )


def _convert_audio_to_bytes(audio: Any) -> bytes:
    """Return the bytes of `audio`, which must be a one-channel buffer of bytes or of 16-bit integers."""
    try:
        samples = memoryview(audio)
    except TypeError:
        raise InputError(f"PocketSphinx takes audio as bytes, not a {type(audio).__name__}") from None
    if samples.format[-1] not in "Bbch" or samples.shape is None or samples.shape[1:] not in ((), (1,)):
        raise InputError(
            "PocketSphinx takes one channel of 16-bit integers, "
            f"not an array with format {samples.format!r} and shape {samples.shape}"
        )
    return samples.tobytes()
