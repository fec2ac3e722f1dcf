"""The `slu-stream train` command."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import click

from slu_stream.cli.output import validate_output_path
from slu_stream.cli.progress import show_progress_bars
from slu_stream.cli.text import escape_control_characters
from slu_stream.training.options import TrainingOptions, parse_options

_Command = Callable[..., None]
_OPTION_HELP = {
    "decoder": "How words become concepts.",
    "unit": "What a token is.  [default: char for zh and ja, else word]",
    "use_lexicon": "Whether lexicons give the tagger features, extra sentences, or both.",
    "port_by": "Train on the translated examples, or translate what is heard.",
}


def _add_choice_options(command: _Command) -> _Command:
    """Add a choice option for each `Options` field in `_OPTION_HELP`, with the field's default."""
    for field in reversed(_OPTION_HELP):
        command = click.option(
            f"--{field.replace('_', '-')}",
            type=click.Choice(_collect_literals(TrainingOptions.__annotations__[field])),
            default=getattr(TrainingOptions(), field),
            show_default=True,
            help=_OPTION_HELP[field],
        )(command)
    return command


def _collect_literals(annotation: object) -> list[str]:
    """Return the strings of a `Literal` annotation, or of a union that contains one."""
    if isinstance(annotation, str):
        return [annotation]
    return [literal for argument in get_args(annotation) for literal in _collect_literals(argument)]


@click.command()
@click.argument("corpora", metavar="[CORPUS]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--domain", metavar="FILE", type=click.Path(path_type=Path), help="A domain, in YAML.")
@click.option("--language", metavar="xx", help="A language code.  [default: the domain's, else en]")
@click.option(
    "-o",
    "--output",
    metavar="MODEL",
    required=True,
    type=click.Path(path_type=Path),
    help="The file to write.",
)
@click.option(
    "--vectors",
    metavar="auto|NAME|FOLDER",
    help="Borrow knowledge of words from a pretrained encoder. Needs the extra `vectors`.",
)
@click.option("--port-to", metavar="xx", help="Make a model for this language instead.")
@click.option(
    "--translator",
    "translators",
    metavar="COMMAND",
    multiple=True,
    help="Translates lines into that language.",
)
@click.option(
    "--parallel", metavar="FILE.tsv", multiple=True, help="Sentences, each with a tab and its translation."
)
@click.option(
    "--translator-timeout", metavar="SECONDS", type=float, help="For each 500 lines.  [default: 60]"
)
@click.option(
    "--translations",
    metavar="N",
    type=int,
    help="To make of each turn, when porting by translation.  [default: 5]",
)
@click.option("--unique-translations", is_flag=True, help="Leave out translations that repeat a better one.")
@_add_choice_options
def train(
    corpora: tuple[Path, ...], domain: Path | None, language: str | None, output: Path, **option_values: Any
) -> None:
    """Train a model from corpora, a domain, or both.

    A CORPUS is a file or a folder: JSON Lines, a table, BIO columns, or Rasa's or Home Assistant's data.
    """
    from slu_stream.formats.sources import Sources

    options = parse_options(**option_values)
    sources = Sources(corpora, domain)
    validate_output_path(output, [*sources.list_files(), *map(Path, options.parallel)])
    merged_domain = sources.read_domain(language)

    from slu_stream.training.fit import fit_model  # deferred, so that file errors are reported immediately

    with show_progress_bars() as progress:
        model = fit_model(merged_domain, options, progress)
    model.save(output)
    size = f"{output.stat().st_size / 1000:,.0f} kB"
    click.echo(
        escape_control_characters(
            f"Wrote {output}: {len(merged_domain.examples):,} examples, {model.language}, {size}"
        ),
        err=True,
    )
    if options.vectors is None and options.decoder == "crf" and merged_domain.has_few_examples():
        click.echo("With so few examples, --vectors auto would add knowledge of words they lack.", err=True)
