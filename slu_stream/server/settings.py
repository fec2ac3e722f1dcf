"""The server's configuration."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from ssl import SSLContext


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A worker's options. `docs/server.md` lists the matching command-line options."""

    tokens: Sequence[str] = field(default=(), repr=False)
    """If not empty, every connection needs one. Each token has its own namespace of dialogues."""
    origins: Sequence[str] = ()
    """The web origins that may connect, such as `https://app.example.com`."""
    tls: SSLContext | None = None
    nats_url: str | None = field(default=None, repr=False)
    """Also publish finals to this NATS JetStream server."""
    log_transcripts: bool = False
    inspect: bool = False
    """Serve the inspector's page, and send explanations to connections that request them."""
    rasa_port: int | None = None
    """Also serve Rasa's `POST /model/parse` on this port. 0 selects a free port."""

    turn_seconds: float = 30.0
    """An open turn times out after this long with no speech."""
    keep_seconds: float = 120.0
    """The retention time of finals, and of dialogues with no connection."""
    idle_seconds: float = 3600.0
    """A dialogue's connections are closed after this long with no message."""
    write_seconds: float = 10.0
    """A connection is aborted if its peer reads none of the pending output for this long."""
    drain_seconds: float = 10.0
    """How long a drain waits for open turns."""

    rate: float = 1000.0
    """Messages decoded per second for one dialogue, after a burst of twice as many."""
    max_connections: int = 10_000
    max_dialogue_connections: int = 32
    max_vacant: int = 10_000
    """The maximum number of dialogues that are retained with no connection."""
