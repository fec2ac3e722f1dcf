"""Validation of a stored CRF model, including its slot value classifier and its phonetic gazetteer."""

import msgspec
import numpy as np
import pytest

from slu_stream import Model, ModelError
from tests.support.corpora import build_frame_record, train_on_records


@pytest.fixture(scope="module")
def model_data(tmp_path_factory):
    """A model of Chinese logs: slots without spans and a lexicon give it both of those parts."""
    venues = ["北京饭店", "和平饭店", "中国银行"]
    records = [
        {"text": f"我要去{venue}", "frames": [build_frame_record("go", place=venue)]} for venue in venues
    ]
    records += [{"text": "电话", "frames": [build_frame_record("request", phone=None)]}]
    domain = {"language": "zh", "slots": {"place": {"lexicon": "places"}}, "lexicons": {"places": venues}}
    return train_on_records(tmp_path_factory.mktemp("logs"), records * 3, domain).data


def get_field(node, path):
    for name in path.split("."):
        node = getattr(node, name)
    return node


def replace_field(node, path, value):
    """Return a copy of `node` with `value` at the dotted field `path`."""
    name, _, remaining_path = path.partition(".")
    changes = {name: replace_field(getattr(node, name), remaining_path, value) if remaining_path else value}
    return node._replace(**changes) if isinstance(node, tuple) else msgspec.structs.replace(node, **changes)


def make_array_filler(value, field=...):
    """Return a function that copies an array and fills it, or one record `field` of it, with `value`."""

    def corrupt_field(array):
        array = array.copy()
        array[field] = value
        return array

    return corrupt_field


def drop_last_item(items):
    return items[:-1]


CORRUPTIONS = [
    ("classes", drop_last_item),
    ("bigrams.unigram", drop_last_item),
    ("bigrams.bigram", make_array_filler(np.nan)),
    ("bigrams.rescoring_weights", make_array_filler(1e5)),
    ("gazetteers.lexicon.starts", make_array_filler(10**6)),
    ("gazetteers.learned.starts", make_array_filler(-1)),
    ("gazetteers.homophones.pronunciation_keys", drop_last_item),
    ("gazetteers.homophones.gazetteer.entries", drop_last_item),
    ("network.weight_rows", drop_last_item),
    ("network.weight_rows", lambda rows: rows.astype(np.float32)),
    ("network.squared_norms", make_array_filler(0)),
    ("network.bias", drop_last_item),
    ("tagger.weights.entries", make_array_filler(99, "tag")),
    ("tagger.weights.entries", make_array_filler(-1, "tag")),
    ("tagger.weights.entries", make_array_filler(np.inf, "weight")),
    ("tagger.transitions", drop_last_item),
    ("tagger.allowed_tags", make_array_filler(0)),
    ("tagger.beam", lambda _: float("nan")),
    ("value_classifier.roles", drop_last_item),
    ("value_classifier.weights", drop_last_item),
    ("value_classifier.role_values", lambda items: [(99, value) for _, value in items]),
    ("value_classifier.roles_by_group", lambda _: {0: [99]}),
]


@pytest.mark.parametrize(("path", "corrupt_field"), CORRUPTIONS, ids=[path for path, _ in CORRUPTIONS])
def test_malformed_field_raises_model_error(model_data, path, corrupt_field):
    with pytest.raises(ModelError):
        Model(
            replace_field(model_data, f"decoder.{path}", corrupt_field(get_field(model_data.decoder, path)))
        )


def test_nan_value_classifier_weights_raise_model_error(model_data):
    with pytest.raises(ModelError):
        Model(
            replace_field(
                model_data,
                "decoder.value_classifier.weights",
                [float("nan")] * len(model_data.decoder.value_classifier.weights),
            )
        )


@pytest.mark.parametrize("value", [-99, 99])
def test_out_of_range_value_index_is_rejected_or_ignored(model_data, value):
    entries = make_array_filler(value, "value")(model_data.decoder.gazetteers.lexicon.entries)
    try:
        model = Model(replace_field(model_data, "decoder.gazetteers.lexicon.entries", entries))
    except ModelError:
        return
    assert model.parse("我要去北京饭店").frames[0].intent == "go"
