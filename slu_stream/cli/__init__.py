"""The command-line interface.

Invariant: each name in `COMMANDS` is a module with exactly one click command. The module defers its heavy
imports until the command runs, so that `--help` stays fast.
"""

import errno
from importlib import import_module
from typing import Any

import click

from slu_stream.cli.text import escape_control_characters
from slu_stream.errors import SluError

COMMANDS = ("demo", "train", "parse", "eval", "serve", "wyoming", "replay")
EXIT_INTERRUPTED = 130  # what a shell reports for SIGINT


class _LazyCommandGroup(click.Group):
    """Imports commands on demand, and reports expected errors as one line without a traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Return the click command of the module `cmd_name`, or None if there is no such command."""
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"{__name__}.{cmd_name}")
        return next(attribute for attribute in vars(module).values() if isinstance(attribute, click.Command))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(EXIT_INTERRUPTED)
        except SluError as error:
            raise click.ClickException(escape_control_characters(str(error))) from None
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # click exits silently on a broken pipe
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise click.ClickException(escape_control_characters(cause)) from None


@click.group(cls=_LazyCommandGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="slu-stream", prog_name="slu-stream")
def main() -> None:
    """Understand speech while it is being spoken: live n-best lists in, frames out."""
