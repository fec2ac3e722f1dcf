"""Seeded fuzzing of model files. Only `ModelError` may come out, and only on loading.

The long run, where an invalid index raises instead of reading whatever lies there:

    NUMBA_BOUNDSCHECK=1 SLU_FUZZ_MODELS=2000 pytest tests/storage/test_model_fuzz.py
"""

import faulthandler
import gc
import io
import math
import os
import sys
import traceback
import zlib
from collections import Counter
from pathlib import Path
from random import Random

import msgspec
import numpy as np
import pytest

from slu_stream import Model, ModelError
from slu_stream.storage.model_file import FORMAT_VERSION
from tests.storage.test_model_file import HEADER_SIZE, add_header, decode_content, pack_array
from tests.support.corpora import build_frame_record, train_on_records

FILES_PER_MODEL = int(os.environ.get("SLU_FUZZ_MODELS", 240)) // 4
SEED = os.environ.get("SLU_FUZZ_SEED", "0")
HANG_SECONDS = 300
ALLOWED_GROWTH = 64 << 20

TURNS = [
    ["hello how much is a return ticket to madrid", "yellow how much is a ticket two xanadu"],
    ["from valencia no sorry from bilbao tomorrow at six thirty and what time is it"],
    ["yes"],
    ["allume la lumière dans le salon", "lance un minuteur de cinq xanadu"],
    ["我要去北京饭店", "我要去背景饭店", "电话"],
    ["不是和平饭店是中国银行"],
    [""],
]
INTEGERS = [-1, 0, 1, 2, 63, 64, 255, -99, 10**6, 2**31 - 1, -(2**31), 2**31, 2**63 - 1, -(2**63), 2**64 - 1]
FLOATS = [0.0, -1.0, 1e-30, 99.0, -99.0, 999.0, -999.0, 1e6, -1e6, 1e30, math.inf, -math.inf, math.nan]
STRINGS = ["", " ", "other", "\0", "北京", "zh", "char", "date", "../..", "(", "x" * 10_000]


def corrupt_file(file, rng):
    index = rng.choice([rng.randrange(HEADER_SIZE), rng.randrange(len(file))])
    return rng.choice(
        [
            file[:index],
            flip_bit(file, index, rng),
            rng.randbytes(rng.randrange(200)),
            add_header(file[HEADER_SIZE:], rng.randrange(FORMAT_VERSION + 1, 2**32)),
        ]
    )


def corrupt_bytes(file, rng):
    """Under a valid checksum."""
    content = zlib.decompress(file[HEADER_SIZE:])
    return add_header(zlib.compress(flip_bit(content, rng.randrange(len(content)), rng), 0))


def corrupt_content(file, rng):
    """Under a valid checksum, and mostly of the right types, so as to get past the first checks."""
    content = decode_content(file)
    for _ in range(rng.choice([1, 1, 2])):
        container, key = rng.choice(rng.choice(list(group_locations_by_role(content).values())))
        container[key] = corrupt_value(container[key], rng)
    return add_header(zlib.compress(msgspec.msgpack.encode(content), 0))


def group_locations_by_role(node, role=(), locations=None):
    """The items of a long list share one role, so that they do not crowd out a lone field."""
    locations = {} if locations is None else locations
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        child_role = (*role, key if len(node) <= 12 else "*")
        # An array has many more ways to be wrong than a number has.
        for copy in range(6 if isinstance(node[key], bytes) else 1):
            locations.setdefault((child_role, copy), []).append((node, key))
        group_locations_by_role(node[key], child_role, locations)
    return locations


def flip_bit(data, index, rng):
    return data[:index] + bytes([data[index] ^ 1 << rng.randrange(8)]) + data[index + 1 :]


def corrupt_value(value, rng):
    match value:
        case bytes():
            return pack_array(corrupt_array(np.load(io.BytesIO(value)), rng))
        case bool():
            return not value
        case int():
            return rng.choice([*INTEGERS, value // 2])
        case float():
            return rng.choice(FLOATS)
        case str():
            return rng.choice(STRINGS)
        case list():
            return rng.choice([[], value[1:], value[:-1], value[::-1], value * 2, None])
        case dict():
            items = rng.sample(list(value.items()), len(value))
            return dict(items[1:] + [(rng.choice(STRINGS), v) for _, v in items[: rng.randrange(2)]])
    return rng.choice([0, "other", []])


def corrupt_array(array, rng):
    if not array.size or rng.random() < 0.25:
        shapes = [array[:0], array[1:], array[:-1], array[::-1], array.T, array[None], array[..., :-1]]
        return rng.choice([*shapes, np.concatenate([array, array]), np.zeros(array.shape)])
    column = array[rng.choice(array.dtype.names)] if array.dtype.names else array
    values = FLOATS if column.dtype.kind == "f" else [*INTEGERS, int(column.max()) + 1, len(array)]
    selection = rng.choice([slice(None), 0, -1, rng.randrange(column.size)])
    with np.errstate(all="ignore"):
        column.flat[selection] = np.array(rng.choice(values)).astype(column.dtype)
    return array


def exercise_model(model):
    stream = model.stream(alternatives=2)
    stream.set_context(
        {
            "system": [{"intent": "request", "slots": [{"name": "origin"}]}],
            "expect": list(model.data.schema.intents)[:1],
        }
    )
    for nbest in TURNS:
        for result in (stream.update(nbest[0][:9]), stream.commit(nbest), stream.finish(nbest[-1])):
            assert all(0 <= (each.confidence or 0) <= 1 for each in result.frames), result
            assert len(result.tags) <= len(result.text)
        model.parse(nbest)
    model.explain(TURNS[0])


def load_and_exercise(path):
    try:
        model = Model.load(path)
    except ModelError:
        return "refused"
    exercise_model(model)
    return "used"


def get_resident_bytes():
    gc.collect()
    pages = Path("/proc/self/statm")
    return int(pages.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") if pages.exists() else 0


@pytest.fixture(params=["domain", "logs"])
def valid_model(request, any_model, any_decoder, tmp_path):
    """Logs and a Chinese lexicon add parts that a domain lacks: a value classifier, and homophones."""
    if request.param == "domain":
        return any_model
    names = ["北京饭店", "和平饭店", "中国银行"]
    records = [{"text": f"我要去{name}", "frames": [build_frame_record("go", place=name)]} for name in names]
    records += [{"text": "电话", "frames": [build_frame_record("request", phone=None)]}]
    domain = {"language": "zh", "slots": {"place": {"lexicon": "places"}}, "lexicons": {"places": names}}
    return train_on_records(tmp_path, records * 3, domain, decoder=any_decoder)


@pytest.fixture
def watchdog():
    """A kernel that never returns cannot be interrupted from Python."""
    yield lambda: faulthandler.dump_traceback_later(HANG_SECONDS, exit=True, file=sys.__stderr__)
    faulthandler.cancel_dump_traceback_later()


def test_a_corrupt_file_is_refused_or_is_harmless(valid_model, tmp_path, watchdog):
    fuzz_model(valid_model, tmp_path, watchdog)


def test_a_corrupt_translator_is_refused_or_is_harmless(tmp_path, watchdog):
    fuzz_model(Model.load(Path(__file__).parents[1] / "released" / "1-translated.slu"), tmp_path, watchdog)


def fuzz_model(valid_model, tmp_path, watchdog):
    path = tmp_path / "model.slu"
    valid_model.save(path)
    original = path.read_bytes()
    assert load_and_exercise(path) == "used"
    outcomes, failures, resident = Counter(), [], get_resident_bytes()
    for number in range(FILES_PER_MODEL):
        watchdog()
        rng = Random(f"{SEED} {number}")
        [corrupt] = rng.choices([corrupt_file, corrupt_bytes, corrupt_content], [1, 1, 8])
        path.write_bytes(corrupt(original, rng))
        try:
            outcomes[corrupt, load_and_exercise(path)] += 1
        except Exception:
            failures.append(f"file {number}: {traceback.format_exc(-3)}")
    assert not failures, "\n".join(failures)
    assert outcomes[corrupt_file, "used"] == 0
    assert min(outcomes[corrupt_content, "used"], outcomes[corrupt_content, "refused"]) > 0
    assert get_resident_bytes() - resident < ALLOWED_GROWTH
