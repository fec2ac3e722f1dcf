"""Tests of training with a pretrained encoder, on a reduced vocabulary for speed."""

import os
import socket
import subprocess
import sys
from importlib.util import find_spec

import pytest
from msgspec.structs import replace

import slu_stream
from slu_stream import DataError, Model, ModelError
from slu_stream.training.vectors import encoder, words
from slu_stream.training.vectors.embeddings import split_intent_name
from tests.support import prerequisites
from tests.support.doc_pages import extract_expected_output, get_code_blocks

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
PAGE = "docs/vectors.md"
OUT_OF_VOCABULARY = {
    "weather": ["any snow tonight", "is a storm coming", "how bad is the wind"],
    "music": ["i fancy some guitar", "put an album on", "let me hear a singer"],
    "food": ["i fancy some chicken", "bring me a meal", "some bread and cheese"],
}
OUT_OF_SCOPE = ["who won the election", "sell my shares in the bank", "explain the law on tax"]


@pytest.fixture(scope="module")
def working_directory(tmp_path_factory):
    """A directory with the page's domain and an isolated cache. Also patches in the reduced vocabulary."""
    if not all(map(find_spec, encoder._REQUIRED_PACKAGES)):
        prerequisites.skip_or_fail("the extra 'vectors' is not installed")
    try:
        encoder._can_download(ENCODER)
    except DataError:
        prerequisites.skip_or_fail("Hugging Face cannot be reached")
    working_directory = tmp_path_factory.mktemp("vectors")
    (working_directory / "home.yaml").write_text(get_code_blocks(PAGE, "yaml")[0], encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        frequencies = words._load_word_frequencies("en")
        test_words = {
            word
            for texts in (*OUT_OF_VOCABULARY.values(), OUT_OF_SCOPE)
            for text in texts
            for word in text.split()
        }
        reduced_frequencies = {
            word: frequency
            for rank, (word, frequency) in enumerate(frequencies.items())
            if rank < 1200 or word in test_words
        }
        patch.setattr(words, "_load_word_frequencies", lambda language: reduced_frequencies)
        patch.setenv("SLU_STREAM_CACHE", str(working_directory / "cache"))
        patch.chdir(working_directory)
        yield working_directory


@pytest.fixture(scope="module")
def page_run(working_directory):
    """The model that the page's Python example trains, and the lines that it prints."""
    printed = []
    scope = {"print": lambda *parts: printed.append(" ".join(map(str, parts)))}
    exec(get_code_blocks(PAGE, "python")[0], scope)
    return scope["model"], printed


@pytest.fixture(scope="module")
def model(page_run):
    return page_run[0]


def parse_intents(model, text):
    return [frame.intent for frame in model.parse(text).frames]


def count_correct_intents(model):
    return sum(
        parse_intents(model, text) == [intent]
        for intent, texts in OUT_OF_VOCABULARY.items()
        for text in texts
    )


def test_page_example_prints_the_documented_output(page_run):
    assert page_run[1] == extract_expected_output(get_code_blocks(PAGE, "python")[0]) != []


def test_words_absent_from_the_examples_are_classified_through_vectors(working_directory, model):
    assert count_correct_intents(model) >= 6
    assert all(
        parse_intents(model, text) in ([], [intent])
        for intent, texts in OUT_OF_VOCABULARY.items()
        for text in texts
    )
    assert count_correct_intents(slu_stream.train(domain="home.yaml")) <= 3


def test_out_of_scope_sentences_yield_no_frames(model):
    assert [parse_intents(model, text) for text in OUT_OF_SCOPE] == [[]] * len(OUT_OF_SCOPE)


def test_a_saved_model_runs_without_the_extra(model, tmp_path):
    model.save(tmp_path / "home.slu")
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['torch', 'sentence_transformers', 'wordfreq']));"
        "import slu_stream; print(slu_stream.Model.load(sys.argv[1]).parse(sys.argv[2]).to_dict())"
    )
    text = "will it rain in france"
    process = subprocess.run(
        [sys.executable, "-c", program, tmp_path / "home.slu", text], capture_output=True
    )
    assert process.stdout.decode().strip() == str(model.parse(text).to_dict()), process.stderr


def test_window_network_alone_detects_a_slot(model):
    crf = model.data.decoder
    weights = crf.tagger.weights._replace(entries=crf.tagger.weights.entries.copy())
    weights.entries["weight"] = 0
    window_only = replace(
        crf, tagger=crf.tagger._replace(weights=weights, transitions=0 * crf.tagger.transitions)
    )

    def parse_slot_texts(decoder):
        frames = Model(replace(model.data, decoder=decoder)).parse("will it rain in france tomorrow").frames
        return [slot.text for frame in frames for slot in frame.slots]

    assert (parse_slot_texts(window_only), parse_slot_texts(replace(window_only, window=None))) == (
        ["france"],
        [],
    )


@pytest.mark.parametrize(
    "field", ["feature_keys", "weight_rows", "row_scales", "class_embeddings", "output_weights", "bias"]
)
def test_truncated_window_array_raises_model_error(model, field):
    window = model.data.decoder.window
    truncated_window = window._replace(**{field: getattr(window, field)[:-1]})
    with pytest.raises(ModelError, match="shape"):
        Model(replace(model.data, decoder=replace(model.data.decoder, window=truncated_window)))


def test_directory_with_equal_weights_reuses_the_cache_and_corrupt_cache_is_rebuilt(working_directory, model):
    encoder._load_encoder(ENCODER).save(str(working_directory / "encoder"))

    def record_progress_stages():
        stages = []
        words.WordVectors(
            str(working_directory / "encoder"), "en", lambda stage, fraction: stages.append(stage)
        )
        return stages

    assert record_progress_stages() == []
    [cache_file] = (working_directory / "cache" / "vectors").iterdir()
    cache_file.write_bytes(cache_file.read_bytes()[:1000])
    assert record_progress_stages() != []
    assert record_progress_stages() == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"vectors": "sentence-transformers/no-such-encoder"}, "offers no encoder of that name"),
        ({"vectors": "./no/such/folder"}, "neither a directory nor the name"),
        ({"vectors": "."}, "cannot load an encoder from the directory"),
        ({"vectors": ""}, "an encoder's name or a directory"),
        ({"vectors": "./not/even/tried", "unit": "char"}, "vectors are for words"),
        ({"vectors": "auto", "decoder": "concepts"}, "only the crf decoder"),
    ],
)
def test_invalid_options_raise_data_error_with_the_cause(working_directory, options, cause):
    with pytest.raises(DataError, match=cause):
        slu_stream.train(domain="home.yaml", **options)


def test_missing_extra_is_named_in_the_error(working_directory, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(DataError, match="extra 'vectors'"):
        slu_stream.train(domain="home.yaml", vectors="auto")


def test_unreachable_hub_is_named_in_the_error(working_directory, tmp_path):
    with socket.socket() as closed_socket:
        closed_socket.bind(("127.0.0.1", 0))
        hub_environment = {
            "HF_ENDPOINT": f"http://127.0.0.1:{closed_socket.getsockname()[1]}",
            "HF_HOME": str(tmp_path),
        }
        command = [
            sys.executable,
            "-m",
            "slu_stream",
            *get_code_blocks(PAGE, "sh")[0].splitlines()[-1].split()[1:],
        ]
        process = subprocess.run(command, env=os.environ | hub_environment, capture_output=True, text=True)
    assert (
        process.returncode
        and "cannot reach Hugging Face" in process.stderr
        and "Traceback" not in process.stderr
    )


def test_a_domain_of_one_word_in_a_language_without_a_word_list_trains(working_directory, monkeypatch):
    monkeypatch.setattr(words, "_load_word_frequencies", lambda language: {})
    (working_directory / "lone.yaml").write_text(
        'language: xx\nintents: {"1": {examples: ["[ba](thing) ba"]}}'
    )
    assert parse_intents(slu_stream.train(domain="lone.yaml", vectors=ENCODER), "ba ba") == ["1"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("alarm_set2", "alarm set"), ("getHTTPStatus", "get http status"), ("MétéoDemain", "météo demain")],
)
def test_intent_name_is_split_into_words(name, expected):
    assert split_intent_name(name) == expected.split()
