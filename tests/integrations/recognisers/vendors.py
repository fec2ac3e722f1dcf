"""Builders of each recogniser's messages, as dicts and as objects of the vendor's SDK.

The SDKs are imported lazily, so that they do not slow down runs of other tests.
"""

import json
from importlib import import_module
from types import SimpleNamespace

from slu_stream.integrations import recognisers
from tests.integrations.recognisers import azure_service


def feed_events(adapter, events):
    """Feed `events` to `adapter`. Return the text of each result, with a full stop appended to finals."""
    return [result.text + "." * final for event in events for result, final in adapter.feed(event)]


def collect_finals(adapter, events):
    """Feed `events` to `adapter`, and return the final results."""
    return [result for event in events for result, final in adapter.feed(event) if final]


def build_alternatives(texts):
    """Return `texts` as alternatives. As with Google and Web Speech, only the first has a confidence."""
    return [{"transcript": text, "confidence": 0.0 if rank else 0.75} for rank, text in enumerate(texts)]


class MessageBuilder:
    """Builds the messages of one audio stream. Each segment starts at `segment_index` seconds."""

    segment_index = 0

    def build_partial(self, text):
        return self.build_message([text], final=False)

    def build_final(self, *texts):
        message = self.build_message(texts, final=True)
        self.segment_index += 1
        return message


class Vosk(MessageBuilder):
    adapter_class = recognisers.Vosk

    def build_message(self, texts, final):
        if not final:
            return {"partial": texts[0]}
        return {
            "alternatives": [self.build_alternative(text, 312.5 - rank) for rank, text in enumerate(texts)]
        }

    def build_alternative(self, text, likelihood):
        words = [
            {"word": word, "start": self.segment_index, "end": self.segment_index + 0.5}
            for word in text.split()
        ]
        return {"text": text, "confidence": likelihood} | ({"result": words} if words else {})


class Deepgram(MessageBuilder):
    adapter_class = recognisers.Deepgram
    socket_client = "v1", "V1SocketClient"

    def build_message(self, texts, final):
        return {
            "type": "Results",
            "channel_index": [0, 1],
            "start": self.segment_index,
            "duration": 1.0 if final else 0.5,
            "is_final": final,
            "speech_final": final,
            "channel": {
                "alternatives": [alternative | {"words": []} for alternative in build_alternatives(texts)]
            },
            "metadata": {"request_id": "r1"},
        }

    def build_segment_final(self, text):
        """Return a message that closes a segment without ending the turn."""
        return self.build_final(text) | {"speech_final": False}

    def to_sdk_objects(self, messages):
        version, name = self.socket_client
        client = getattr(import_module(f"deepgram.listen.{version}.socket_client"), name)
        return list(client(websocket=map(json.dumps, messages)))


class Flux(Deepgram):
    socket_client = "v2", "V2SocketClient"

    def build_message(self, texts, final):
        return {
            "type": "TurnInfo",
            "request_id": "r1",
            "event": "EndOfTurn" if final else "Update",
            "turn_index": self.segment_index,
            "transcript": texts[0],
            "words": [],
        }


class GoogleV1(MessageBuilder):
    adapter_class = recognisers.Google
    package, end_time_field = "google.cloud.speech_v1", "resultEndTime"

    def build_message(self, texts, final):
        result = {
            "alternatives": build_alternatives(texts),
            self.end_time_field: f"{self.segment_index + 1}s",
        }
        return {"results": [result | ({"isFinal": True} if final else {"stability": 0.01})]}

    def to_sdk_objects(self, messages):
        response = import_module(self.package).StreamingRecognizeResponse
        return [response.from_json(json.dumps(message)) for message in messages]


class GoogleV2(GoogleV1):
    package, end_time_field = "google.cloud.speech_v2", "resultEndOffset"


class Azure(MessageBuilder):
    adapter_class = recognisers.Azure

    def build_message(self, texts, final):
        time_span = {"Offset": self.segment_index * 10**7, "Duration": 10**7}
        if not final:
            return {"Text": texts[0]} | time_span
        if not texts[0]:
            return {"RecognitionStatus": "NoMatch"} | time_span
        nbest = [{"Confidence": 0.9, "Lexical": text, "Display": text} for text in texts]
        return {"Id": f"p{self.segment_index}", "RecognitionStatus": "Success", "NBest": nbest} | time_span

    def to_sdk_objects(self, messages):
        return azure_service.collect_sdk_events(messages)


class AssemblyAI(MessageBuilder):
    adapter_class = recognisers.AssemblyAI

    def build_message(self, texts, final):
        words = texts[0].split()
        finalised_words = words if final else words[:-1]
        return {
            "type": "Turn",
            "turn_order": self.segment_index,
            "turn_is_formatted": False,
            "end_of_turn": final,
            "end_of_turn_confidence": 0.5,
            "transcript": " ".join(finalised_words),
            "words": [
                {
                    "text": word,
                    "start": 0,
                    "end": 1,
                    "confidence": 0.9,
                    "word_is_final": index < len(finalised_words),
                }
                for index, word in enumerate(words)
            ],
        }

    def to_sdk_objects(self, messages):
        from assemblyai.streaming.v3 import models

        return [getattr(models, f"{message['type']}Event")(**message) for message in messages]


class Amazon(MessageBuilder):
    adapter_class = recognisers.AmazonTranscribe

    def build_message(self, texts, final):
        alternatives = [{"Transcript": text, "Items": []} for text in texts]
        result = {"ResultId": f"r{self.segment_index}", "IsPartial": not final, "Alternatives": alternatives}
        return {"Transcript": {"Results": [result]}}

    def to_sdk_objects(self, messages):
        from amazon_transcribe.deserialize import TranscribeStreamingEventParser

        headers = {":message-type": "event", ":event-type": "TranscriptEvent"}
        events = [SimpleNamespace(headers=headers, payload=json.dumps(message)) for message in messages]
        return list(map(TranscribeStreamingEventParser().parse, events))


class WebSpeech(MessageBuilder):
    adapter_class = recognisers.WebSpeech
    previous_finals = ()

    def build_message(self, texts, final):
        results = [*self.previous_finals, {"isFinal": final, "alternatives": build_alternatives(texts)}]
        if final:
            self.previous_finals = results
        return {"type": "result", "results": results}


VENDORS = [Vosk, Deepgram, Flux, GoogleV1, GoogleV2, Azure, AssemblyAI, Amazon, WebSpeech]
