"""Files of earlier formats load completely, and a key that no struct has is an error."""

import copy
import zlib
from pathlib import Path

import msgspec
import pytest

from slu_stream import Model
from slu_stream.storage.migrations import MIGRATIONS
from slu_stream.storage.model_file import FORMAT_VERSION
from tests.storage.test_model_file import add_header, decode_content, get_load_error, iter_locations

RELEASED_FILES = sorted((Path(__file__).parents[1] / "released").glob("[12]-*.slu"))

pytestmark = pytest.mark.parametrize("file", RELEASED_FILES, ids=lambda file: file.stem)


def get_version(file):
    return int(file.name[0])


def encode_as_version(content, version):
    return add_header(zlib.compress(msgspec.msgpack.encode(content)), version)


def collect_scalars(content):
    """Return every stored scalar and array, except the look-ahead array that format 2 dropped."""
    values = (container[key] for container, key in iter_locations(content) if key != "mixture")
    return {(type(value), value) for value in values if not isinstance(value, dict | list)}


def test_each_step_leaves_its_input_unchanged(file):
    content = decode_content(file.read_bytes())
    for version in range(get_version(file), FORMAT_VERSION):
        original = copy.deepcopy(content)
        migrated = MIGRATIONS[version](content)
        assert content == original != migrated
        content = migrated


def test_loading_and_saving_keeps_every_value(file, tmp_path):
    Model.load(file).save(tmp_path / "model.slu")
    saved = decode_content((tmp_path / "model.slu").read_bytes())
    assert collect_scalars(decode_content(file.read_bytes())) <= collect_scalars(saved)


def test_an_unknown_key_in_any_struct_is_refused(file, tmp_path):
    content = decode_content(file.read_bytes())
    schema, decoder = content["schema"], content["decoder"]
    structs = [content, schema, schema["labels"][0], content["lexicons"], content["forecast"], decoder]
    structs += [content["cue_use"], content["cue_use"]["cues"], decoder.get("judge"), content.get("senses")]
    for struct in filter(lambda struct: struct is not None, structs):
        struct["surplus"] = 1
        error = get_load_error(tmp_path / "model.slu", encode_as_version(content, get_version(file)))
        assert "unknown field `surplus`" in error
        del struct["surplus"]


@pytest.mark.parametrize("value", [None, [], {}, 7])
def test_malformed_content_of_an_earlier_format_is_refused(file, tmp_path, value):
    content = decode_content(file.read_bytes())
    for key in ("schema", "decoder", "forecast"):
        corrupt_file = encode_as_version(content | {key: value}, get_version(file))
        assert "malformed" in get_load_error(tmp_path / "model.slu", corrupt_file)


def test_lexicons_of_earlier_formats_stay_open(file, tmp_path):
    Model.load(file).save(tmp_path / "model.slu")
    lexicons = decode_content((tmp_path / "model.slu").read_bytes())["lexicons"]
    assert lexicons["lexicon_by_slot"]
    assert lexicons["closed_slots"] == []
