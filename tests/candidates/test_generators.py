"""Which generators run on a partial."""

import pytest

from slu_stream.candidates.generators import CandidateSearch


@pytest.mark.parametrize("text", ["turn", "turn on", "please turn on the"])
def test_a_partial_that_only_begins_a_command_derives_no_candidate(small_model, monkeypatch, text):
    stream, derive_candidates, calls = small_model("en").stream(), CandidateSearch._derive_candidates, []

    def record_call(*arguments, **keywords):
        calls.append(arguments)
        return derive_candidates(*arguments, **keywords)

    monkeypatch.setattr(CandidateSearch, "_derive_candidates", record_call)
    stream.update(text)
    assert not calls
    stream.finish()
    assert calls
