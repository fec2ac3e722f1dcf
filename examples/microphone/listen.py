"""Recognises English speech from a WAV file or the microphone, and prints its frames incrementally."""

import argparse
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from audio import AudioError, read_microphone, read_wav
from pocketsphinx import Decoder
from pocketsphinx.lm import ArpaBoLM

from slu_client.harness import format_frames
from slu_stream import Model, SluError
from slu_stream.formats.domain_file import read_domain
from slu_stream.integrations.recognisers import Outcome, PocketSphinx


def build_domain_decoder(domain_file: Path) -> Decoder:
    """Return a decoder whose language model is built from the domain's examples and lexicons.

    It makes far fewer recognition errors on that domain than the general language model.
    """
    domain = read_domain(domain_file)
    names = [name for entries in domain.lexicons.values() for entry in entries for name in entry.say]
    if not domain.examples:
        raise SluError(f"{domain_file} has no examples to build a language model from")
    sentences = "\n".join([example.text for example in domain.examples] + names)
    language_model = ArpaBoLM(text=re.sub(r"[^\w'\n]", " ", sentences), add_start=True, case="lower")
    language_model.compute()
    with TemporaryDirectory() as directory:
        path = str(Path(directory, "domain.arpa"))
        language_model.write_file(path)
        return Decoder(lm=path, loglevel="FATAL")


def recognise_audio(recogniser: PocketSphinx, audio: Iterable[bytes]) -> Iterator[Outcome]:
    """Yield the partial and final results for `audio`, until it ends or the user presses Ctrl-C."""
    with suppress(KeyboardInterrupt):
        for chunk in audio:
            yield from recogniser.feed(chunk)
    yield from recogniser.end_stream()


def print_results(outcomes: Iterable[Outcome]) -> None:
    """Print every final result, and each partial that differs from the previous line."""
    previous_line = None
    for result, final in outcomes:
        line = f"{'final ' if final else 'so far'}  {result.text}  ->  {format_frames(result.frames)}"
        if final or line != previous_line:
            print(line, flush=True)
        previous_line = line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a model file from `slu-stream train`")
    parser.add_argument("wav", type=Path, nargs="?", help="a 16-bit WAV file; default: record until Ctrl-C")
    parser.add_argument("--domain", type=Path, help="build the recogniser's language model from this domain")
    arguments = parser.parse_args()
    try:
        audio = read_wav(arguments.wav) if arguments.wav else read_microphone()
        stream = Model.load(arguments.model).stream()
        decoder = build_domain_decoder(arguments.domain) if arguments.domain else None
        print_results(recognise_audio(PocketSphinx(stream, decoder), audio))
    except (AudioError, SluError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
