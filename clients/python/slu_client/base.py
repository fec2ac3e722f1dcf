"""The base class of the asyncio and blocking dialogues."""

from slu_client.state import ClientState, MessageCallback
from slu_client.target import ConnectionTarget
from slu_protocol import ReadyMessage


class BaseDialogue:
    """The members of a dialogue that perform no I/O."""

    def __init__(self, target: ConnectionTarget, ready: ReadyMessage) -> None:
        self._target = target
        self._state = ClientState(ready, target.stores_results, target.after)

    @property
    def url(self) -> str:
        """The URL by which another connection joins this dialogue."""
        return self._target.dialogue_url

    @property
    def ready(self) -> ReadyMessage:
        """The server's `ready` message: the dialogue's id, its model and language, versions and limits."""
        return self._state.ready

    @property
    def turn(self) -> int:
        """The turn number that the next hypotheses will carry."""
        return self._state.numbering.turn

    @property
    def reconnections(self) -> int:
        """The number of successful reconnections."""
        return self._state.reconnections

    def add_message_callback(self, callback: MessageCallback) -> None:
        """Call `callback` with the message of each later call, and with each final that `finish` returns."""
        self._state.message_callbacks.append(callback)
