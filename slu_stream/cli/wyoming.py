"""The `slu-stream wyoming` command: serve a model as Home Assistant's conversation agent."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from slu_stream.cli.numbers import NumberRange

if TYPE_CHECKING:
    from slu_stream.integrations.wyoming import IntentService


def _parse_responses(ctx: click.Context, param: click.Parameter, pairs: Sequence[str]) -> dict[str, str]:
    """Convert the INTENT=TEXT values of `--say` to a dict of response texts by intent."""
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter(f"expected INTENT=TEXT, got {pair!r}")
    return dict(pair.split("=", 1) for pair in pairs)


@click.command(context_settings={"show_default": True})
@click.argument("model", type=click.Path(path_type=Path))
@click.option("--host", default="127.0.0.1", help="The address to listen on. Wyoming has no authentication.")
@click.option("--port", default=10500, type=click.IntRange(0, 65535), help="0 picks a free port.")
@click.option(
    "--min-confidence",
    type=NumberRange(0, 1),
    help="Act only on a result with at least this confidence.  [default: 0.8]",
)
@click.option("--whole-house", is_flag=True, help="Allow commands that name no device, area or floor.")
@click.option(
    "--say",
    "responses",
    metavar="INTENT=TEXT",
    multiple=True,
    callback=_parse_responses,
    help="What Home Assistant says after an intent. Repeat for more.",
)
@click.option("--apology", help="What it says when nothing is done.")
def wyoming(model: Path, host: str, port: int, **options: Any) -> None:
    """Serve a model to Home Assistant, as a Wyoming intent service."""
    import asyncio
    import logging

    from slu_stream.integrations.wyoming import IntentService
    from slu_stream.server.loading import load_from_cache

    overrides = {name: value for name, value in options.items() if value is not None}
    service = IntentService(load_from_cache(model), model.stem, **overrides)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("slu_stream").setLevel(logging.INFO)
    asyncio.run(_run_service(service, host, port))


async def _run_service(service: IntentService, host: str, port: int) -> None:
    """Start `service`, print the addresses that it listens on, and serve until cancelled."""
    from slu_stream.server.listening import translate_bind_errors

    with translate_bind_errors(host, port):
        server = await service.start_server(host, port)
    async with server:
        for listener in server.sockets:
            click.echo("listening on {} port {}".format(*listener.getsockname()), err=True)
        await server.serve_forever()
