"""The `slu-stream serve` command: serve models over a websocket."""

import ssl
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from slu_stream.cli.numbers import NumberRange
from slu_stream.errors import SluError
from slu_stream.server.settings import Settings

_FILE_TYPE = click.Path(exists=True, dir_okay=False, path_type=Path)
_PORT_TYPE = click.IntRange(0, 65535)
_POSITIVE_FLOAT_TYPE = NumberRange(0, min_open=True)


def _declare_option(flag: str, *names: str, **option_kwargs: Any) -> Callable[[Any], Any]:
    """Return a click option with an environment variable: SLU_STREAM_TURN_SECONDS for --turn-seconds."""
    env_name = "SLU_STREAM_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, *names, envvar=env_name, show_default=True, **option_kwargs)


def _declare_limit(flag: str, help_text: str) -> Callable[[Any], Any]:
    """Return a positive numeric option whose default is the `Settings` field of the same name."""
    default = getattr(Settings, flag.removeprefix("--").replace("-", "_"))
    value_type = click.IntRange(1) if isinstance(default, int) else _POSITIVE_FLOAT_TYPE
    return _declare_option(flag, default=default, type=value_type, metavar="N", help=help_text)


@click.command()
@click.argument("models", metavar="MODEL...", nargs=-1, required=True, type=click.Path(path_type=Path))
@_declare_option(
    "--host", default="127.0.0.1", help="The address to listen on. Any but loopback needs tokens."
)
@_declare_option("--port", default=8765, type=_PORT_TYPE, help="0 picks a free port.")
@_declare_option("--token", "tokens", multiple=True, help="A token that clients may use. Repeat for more.")
@_declare_option("--token-file", type=_FILE_TYPE, help="Tokens, one a line.")
@_declare_option("--origin", "origins", multiple=True, help="A web origin that may connect. Repeat for more.")
@_declare_option("--tls-cert", type=_FILE_TYPE, help="Serve wss:// with this PEM certificate chain.")
@_declare_option("--tls-key", type=_FILE_TYPE, help="Its private key, unless that is in the same file.")
@_declare_option("--inspect", is_flag=True, help="Serve a web page that shows how speech is understood.")
@_declare_option("--rasa-port", type=_PORT_TYPE, help="Also answer Rasa's POST /model/parse on this port.")
@_declare_option("--nats-url", help="Also publish finals to NATS JetStream.")
@_declare_option(
    "--log-level", default="info", type=click.Choice(["debug", "info", "warning", "error"], False)
)
@_declare_option("--log-transcripts", is_flag=True, help="Log the text of each final.")
@_declare_limit("--turn-seconds", "End an open turn after this long with no speech.")
@_declare_limit("--keep-seconds", "Keep finals, and dialogues that all have left, this long.")
@_declare_limit("--idle-seconds", "Close a dialogue after this long with no message.")
@_declare_limit("--write-seconds", "Cut off a reader that stalls for this long.")
@_declare_limit("--drain-seconds", "On SIGTERM, wait this long for open turns.")
@_declare_limit("--rate", "Messages decoded a second for one dialogue.")
@_declare_limit("--max-connections", "Connections in all.")
@_declare_limit("--max-dialogue-connections", "Connections to one dialogue.")
@_declare_limit("--max-vacant", "Dialogues kept with no connection.")
def serve(
    models: Sequence[Path],
    host: str,
    port: int,
    tokens: Sequence[str],
    token_file: Path | None,
    tls_cert: Path | None,
    tls_key: Path | None,
    log_level: str,
    **setting_values: Any,
) -> None:
    """Serve models over a websocket.

    A model's name is its file's stem. SIGHUP reads the files again, and SIGTERM lets open turns finish.
    Each option can be set in the environment, as SLU_STREAM_PORT, SLU_STREAM_TOKEN and so on.
    """
    from slu_stream.server.process import run_until_signalled

    settings = Settings(
        tokens=[*tokens, *_read_tokens(token_file)],
        tls=_create_tls_context(tls_cert, tls_key),
        **setting_values,
    )
    run_until_signalled(_index_by_stem(models), host, port, settings, log_level)


def _index_by_stem(paths: Sequence[Path]) -> dict[str, Path]:
    """Return `paths` by model name, which is the file's stem. A duplicate name is an SluError."""
    path_by_name: dict[str, Path] = {}
    for path in paths:
        if path.stem in path_by_name:
            raise SluError(
                f"{path_by_name[path.stem]} and {path} would both be named {path.stem!r}; rename one"
            )
        path_by_name[path.stem] = path
    return path_by_name


def _read_tokens(path: Path | None) -> list[str]:
    """Return the tokens in `path`, one per line, skipping `#` comments. A file with none is an SluError."""
    if path is None:
        return []
    lines = map(str.strip, path.read_text(encoding="utf-8-sig", errors="replace").splitlines())
    if tokens := [line for line in lines if line and not line.startswith("#")]:
        return tokens
    raise SluError(f"{path} holds no token")  # Continuing would disable authentication.


def _create_tls_context(certificate: Path | None, key: Path | None) -> ssl.SSLContext | None:
    """Return the server's TLS context, or None without a `certificate`."""
    if certificate is None:
        if key:
            raise SluError("--tls-key needs --tls-cert")
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.num_tickets = 0  # session tickets race with the handshake in websockets' blocking client
    try:
        context.load_cert_chain(certificate, key)
    except ssl.SSLError as error:
        raise SluError(f"{certificate}: not a PEM certificate with a matching key ({error})") from None
    return context
