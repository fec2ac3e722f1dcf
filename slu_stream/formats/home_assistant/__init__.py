"""The format of Home Assistant's sentence files: templates, lists, rules, fixed slots and contexts."""

from pathlib import Path

from slu_stream.formats.domain import Domain
from slu_stream.formats.format import Format, ReadOptions
from slu_stream.formats.yaml_nodes import read_top_level_keys

_DISTINCTIVE_KEYS = {"lists", "expansion_rules", "skip_words"}


def _is_sentence_file(path: Path) -> bool:
    keys = read_top_level_keys(path)
    if "intents" in keys and keys["intents"].is_mapping:
        return any(body.has_key("data") for _, body in keys["intents"].as_pairs(allow_duplicates=True)) or (
            keys["intents"].is_empty and bool(keys.keys() & _DISTINCTIVE_KEYS)
        )
    return bool(keys.keys() & _DISTINCTIVE_KEYS) or (
        "language" in keys and bool(keys.keys() & {"data", "responses"})
    )


def _read_domain(paths: list[Path], request: ReadOptions) -> Domain:
    # Imported lazily, so that other formats do not load hassil.
    from slu_stream.formats.home_assistant.domain import sample_domain
    from slu_stream.formats.home_assistant.project import Project

    return sample_domain(Project(paths, request), request)


FORMAT = Format(_is_sentence_file, _read_domain, rank=1, has_cross_references=True)
