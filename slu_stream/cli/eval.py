"""The `slu-stream eval` command."""

import sys
from pathlib import Path

import click

from slu_stream.cli.numbers import NumberRange
from slu_stream.cli.output import validate_output_path
from slu_stream.cli.progress import track_progress
from slu_stream.errors import DataError


@click.command("eval")
@click.argument("model_path", metavar="MODEL", type=click.Path(path_type=Path))
@click.argument("corpus", type=click.Path(path_type=Path))
@click.option(
    "--report",
    "report_path",
    metavar="FILE.html",
    type=click.Path(path_type=Path),
    help="Also write a page with charts and the worst errors.",
)
@click.option(
    "--threshold",
    type=NumberRange(0, 1),
    help="Measure precision and coverage at this confidence.  [default: 0.9]",
)
def evaluate_model(model_path: Path, corpus: Path, report_path: Path | None, threshold: float | None) -> None:
    """Measure a model against a labelled corpus.

    CORPUS is a file or folder in any format that `train` reads, or a domain without rules or concepts.
    The report is tables on a terminal, and JSON when piped. Records with `partials` are also replayed.
    """
    import msgspec

    from slu_stream.cli.tables import print_report
    from slu_stream.evaluation.actions import DEFAULT_THRESHOLD
    from slu_stream.evaluation.inference import parse_examples, replay_examples
    from slu_stream.evaluation.labels import read_labelled_examples
    from slu_stream.evaluation.page import render_report_page
    from slu_stream.evaluation.report import score_results
    from slu_stream.evaluation.turn_errors import find_worst_errors
    from slu_stream.formats.corpora import Corpora
    from slu_stream.model import Model

    if report_path:
        validate_output_path(report_path, [model_path, *Corpora([corpus]).files])
    model = Model.load(model_path)
    examples = read_labelled_examples(corpus, model.language)
    try:
        results = parse_examples(model, track_progress(examples, "Parsing"))
        replays = replay_examples(model, track_progress(examples, "Replaying"))
    except DataError as error:
        raise DataError(f"{corpus}, {error}") from None
    report = score_results(examples, results, replays, DEFAULT_THRESHOLD if threshold is None else threshold)
    if report_path:
        html = render_report_page(
            f"{model_path.name} on {corpus.name}", report, find_worst_errors(examples, results)
        )
        # The title contains file names, which may not be valid Unicode.
        report_path.write_text(html, encoding="utf-8", errors="replace")
    if sys.stdout.isatty():
        print_report(report)
    else:
        click.echo(msgspec.json.encode(report))
