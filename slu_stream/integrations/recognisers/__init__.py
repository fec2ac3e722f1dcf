"""Adapters that convert a recogniser's events into calls on a `Stream` or on an SDK dialogue.

Importing this package loads neither numpy, numba nor any vendor's package, so a program that is only a client
of a server starts quickly.
"""

from slu_stream.integrations.recognisers.adapter import Adapter, Outcome, RecogniserError
from slu_stream.integrations.recognisers.amazon import AmazonTranscribe
from slu_stream.integrations.recognisers.assemblyai import AssemblyAI
from slu_stream.integrations.recognisers.azure import Azure
from slu_stream.integrations.recognisers.deepgram import Deepgram
from slu_stream.integrations.recognisers.google import Google
from slu_stream.integrations.recognisers.pocketsphinx import PocketSphinx
from slu_stream.integrations.recognisers.vosk import Vosk
from slu_stream.integrations.recognisers.web_speech import WebSpeech

__all__ = [
    "Adapter",
    "AmazonTranscribe",
    "AssemblyAI",
    "Azure",
    "Deepgram",
    "Google",
    "Outcome",
    "PocketSphinx",
    "RecogniserError",
    "Vosk",
    "WebSpeech",
]
