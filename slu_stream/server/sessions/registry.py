"""The registry of a worker's models and dialogue sessions.

Invariant: a session is in `_vacant_since` exactly when it has no connection. That map is ordered oldest
first.
"""

import time
from collections import OrderedDict
from collections.abc import Mapping
from http import HTTPStatus

from slu_stream.model import Model
from slu_stream.server.admission.connection_options import AdmissionError, ConnectionOptions, DialogueKey
from slu_stream.server.sessions.participant import Participant
from slu_stream.server.sessions.session import DialogueSession, Services


class SessionRegistry:
    """Creates sessions on demand, enforces the connection limits, and evicts vacant sessions."""

    def __init__(self, models: Mapping[str, Model], services: Services) -> None:
        self.models = dict(models)
        self.sessions: dict[DialogueKey, DialogueSession] = {}
        self.connection_count = 0
        self.is_draining = False
        self._services = services
        self._vacant_since: OrderedDict[DialogueKey, float] = OrderedDict()

    def validate_not_draining(self) -> None:
        if self.is_draining:
            raise AdmissionError(HTTPStatus.SERVICE_UNAVAILABLE, "the server is shutting down")

    def validate_admission(self, options: ConnectionOptions) -> None:
        """Raise `AdmissionError` if the dialogue cannot be joined."""
        self.validate_not_draining()
        settings, session = self._services.settings, self.sessions.get(options.key)
        if self.connection_count >= settings.max_connections:
            raise AdmissionError(HTTPStatus.SERVICE_UNAVAILABLE, "the server has too many connections")
        if session and session.model_name != options.model_name:
            raise AdmissionError(HTTPStatus.CONFLICT, f"this dialogue uses the model {session.model_name!r}")
        if session and session.connection_count >= settings.max_dialogue_connections:
            raise AdmissionError(HTTPStatus.TOO_MANY_REQUESTS, "this dialogue has too many connections")

    def add_participant(self, participant: Participant) -> DialogueSession:
        """Add `participant` to its session, creating that if necessary, or raise `AdmissionError`."""
        key, model_name = participant.options.key, participant.options.model_name
        self.validate_admission(participant.options)
        if key not in self.sessions:
            self.sessions[key] = DialogueSession(key, model_name, self.models[model_name], self._services)
        self._vacant_since.pop(key, None)
        self.connection_count += 1
        self.sessions[key].add_participant(participant)
        return self.sessions[key]

    def remove_participant(self, participant: Participant) -> None:
        key, now = participant.options.key, time.monotonic()
        self.connection_count -= 1
        self.sessions[key].remove_participant(participant)
        if not self.sessions[key].connection_count:
            self._vacant_since[key] = now
            self._evict_vacant_sessions(now)

    def replace_model(self, name: str, model: Model) -> None:
        """Use `model` for new sessions, and for existing ones from their next turn."""
        self.models[name] = model
        for session in self.sessions.values():
            if session.model_name == name:
                session.replace_model(model)

    def start_draining(self) -> None:
        """Refuse new connections, and close each session's connections once it is between turns."""
        self.is_draining = True
        for session in self.sessions.values():
            session.close_between_turns()

    def enforce_timeouts(self, now: float) -> None:
        """Apply every timeout and retention limit. `now` is from `time.monotonic`."""
        self._evict_vacant_sessions(now)
        for session in self.sessions.values():
            session.enforce_timeouts(now)

    def _evict_vacant_sessions(self, now: float) -> None:
        """Evict the oldest vacant sessions until the rest are within `max_vacant` and `keep_seconds`."""
        settings = self._services.settings
        while self._vacant_since:
            oldest_key, vacant_since = next(iter(self._vacant_since.items()))
            if len(self._vacant_since) <= settings.max_vacant and now - vacant_since < settings.keep_seconds:
                return
            del self._vacant_since[oldest_key]
            self.sessions.pop(oldest_key).scheduler.stop_processing()
