"""Input that exceeds the model's limits is rejected before training, with its location in the error."""

import pytest

import slu_stream
from slu_stream import DataError

BIG_INTEGER = "9" * 25
ANNOTATED_EXAMPLE = f'add [lots]{{"entity": "n", "value": {BIG_INTEGER}}}'
FILES = {
    "corpus.jsonl": f'{{"text": "lots", "frames": [{{"slots": [{{"name": "n", "value": {BIG_INTEGER}}}]}}]}}',
    "examples.yaml": f"intents: {{add: {{examples: ['{ANNOTATED_EXAMPLE}']}}}}",
    "templates.yaml": f"intents: {{add: {{templates: ['add {{1..{BIG_INTEGER}:n}}']}}}}",
    "sentences.yaml": f"intents: {{add: {{data: [{{sentences: ['add {{1..{BIG_INTEGER}:n}}']}}]}}}}",
    "rasa.yaml": f"nlu: [{{intent: add, examples: ['{ANNOTATED_EXAMPLE}']}}]",
}


@pytest.mark.parametrize("name", FILES)
def test_oversized_integer_is_rejected_with_file_and_line(tmp_path, name):
    (tmp_path / name).write_text(FILES[name])
    with pytest.raises(DataError, match=f"{name}, line 1: .*too large"):
        slu_stream.train(tmp_path / name)


def test_example_over_the_turn_limit_is_quoted_in_the_error(tmp_path):
    (tmp_path / "table.csv").write_text("text,intent\nhello,greet\nonce upon" + " a time" * 1000 + ",tell\n")
    with pytest.raises(DataError, match="begins 'once upon a time"):
        slu_stream.train(tmp_path / "table.csv")
