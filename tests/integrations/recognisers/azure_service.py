"""A mock Azure Speech service on loopback: the SDK builds its events only from a service's messages."""

import json
import re
import threading
from contextlib import suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.server.wire import TIMEOUT_SECONDS

SDK_SIGNALS = "session_started speech_start_detected recognizing recognized canceled session_stopped"


def collect_sdk_events(bodies):
    """Return the SDK events of a session in which the service sends the hypotheses and phrases `bodies`."""
    messages = [
        ("turn.start", {"context": {"serviceTag": "test"}}),
        ("speech.startDetected", {"Offset": 0}),
        *(("speech.hypothesis" if "Text" in body else "speech.phrase", body) for body in bodies),
        ("turn.end", {}),
    ]

    def handle_connection(socket):
        # Reply only after the end of the audio: an earlier reply would make the SDK start a new turn.
        audio = next(filter(is_end_of_audio, socket))
        request_id = re.search(rb"X-RequestId: ?(\w+)", audio, re.IGNORECASE)[1].decode()
        for path, body in messages:
            headers = f"X-RequestId:{request_id}\r\nContent-Type:application/json\r\nPath:{path}\r\n"
            socket.send(f"{headers}\r\n{json.dumps(body)}")
        with suppress(ConnectionClosed):
            list(socket)  # The SDK reports an error if the service closes the connection first.

    with serve(handle_connection, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return run_recognition(f"ws://127.0.0.1:{server.socket.getsockname()[1]}")


def is_end_of_audio(message):
    """Return whether `message` is binary with no audio after its 2-byte header length and its headers."""
    return isinstance(message, bytes) and len(message) == 2 + int.from_bytes(message[:2])


def run_recognition(host):
    """Run one continuous recognition of silence against `host`, and return the SDK's events."""
    from azure.cognitiveservices import speech

    audio = speech.audio.PushAudioInputStream()
    config = speech.SpeechConfig(host=host)
    recogniser = speech.SpeechRecognizer(config, speech.audio.AudioConfig(stream=audio))
    events, stopped = [], threading.Event()
    for signal in SDK_SIGNALS.split():
        getattr(recogniser, signal).connect(events.append)
    recogniser.session_stopped.connect(lambda _: stopped.set())
    recogniser.start_continuous_recognition()
    audio.write(bytes(3200))
    audio.close()
    assert stopped.wait(TIMEOUT_SECONDS)
    recogniser.stop_continuous_recognition()
    return events
