"""The `context` message."""

import json
from uuid import UUID

import pytest

from slu_client import Context, Name, connect
from slu_stream.server.state.context_snapshot import ContextSnapshot
from tests.server.wire import TO_VALENCIA, to_wire_result

TO_QUEXFORD = "what time are the trains to quexford"


def get_slot_values(final):
    return [slot.value for frame in final.frames for slot in frame.slots]


async def test_a_lexicon_is_scoped_to_its_dialogue(url):
    async with connect(url) as manager, connect(manager.url) as speaker, connect(url) as other_dialogue:
        await manager.set_context(Context(lexicons={"cities": [Name("QX", ["quexford"])]}))
        assert get_slot_values(await speaker.finish(TO_QUEXFORD)) == ["QX"]
        assert "QX" not in get_slot_values(await other_dialogue.finish(TO_QUEXFORD))
        assert get_slot_values(await speaker.finish(TO_QUEXFORD)) == ["QX"]
        await manager.set_context({"lexicons": {"cities": None}})
        assert "QX" not in get_slot_values(await speaker.finish(TO_QUEXFORD))


async def test_ten_thousand_entries_fit_in_one_json_message(peer_factory):
    names = (f"Alexandra Montgomery {index}" for index in range(9_999))
    entries = [
        {"value": str(UUID(int=index)), "say": [name, f"{name} Central"]} for index, name in enumerate(names)
    ]
    entries.append({"value": "QX", "say": ["quexford"]})
    peer = await peer_factory()
    await peer.socket.send(json.dumps({"type": "context", "lexicons": {"cities": entries}}))
    assert await peer.receive_message() == {"type": "context_set"}
    assert (await peer.send_and_receive("final", 1, TO_QUEXFORD))["frames"][0]["slots"][0]["value"] == "QX"


async def test_context_keys_behave_as_in_the_library(peer_factory, trains_model):
    context = {"allow": ["timetable"], "expect": ["timetable"], "now": "2026-03-01T09:00:00+01:00"}
    peer = await peer_factory()
    await peer.send_and_receive("context", **context)
    final = await peer.send_and_receive("final", 1, TO_VALENCIA)
    assert final == to_wire_result(trains_model.parse(TO_VALENCIA, context), 1)
    assert "price" not in [frame["intent"] for frame in final["frames"]]


def test_snapshot_for_a_reloaded_model_has_the_prompt_until_the_final():
    snapshot = ContextSnapshot()
    snapshot.merge_change(Context(prompt="Where to?", allow=["price"]))
    assert snapshot.build_context()["prompt"] == "Where to?"
    snapshot.expire_turn_context()
    assert snapshot.build_context() == {"allow": ["price"], "lexicons": {}, "now": None}


@pytest.mark.parametrize(
    ("context", "code"),
    [
        ({"allow": ["fly"]}, "bad_input"),
        ({"lexicons": {"airports": ["LHR"]}}, "bad_input"),
        ({"now": "2026-03-01T09:00:00"}, "bad_input"),
        ({"lexicons": {"cities": [{"say": ["quexford"]}]}}, "bad_message"),
        ({"prompt": ["Where to?"]}, "bad_message"),
        ({"lexicons": {"cities": list(range(100_001))}}, "limit"),
    ],
)
async def test_a_rejected_context_changes_no_state(peer_factory, trains_model, context, code):
    peer = await peer_factory()
    assert (await peer.send_and_receive("context", **{"allow": ["timetable"], **context}))["code"] == code
    assert await peer.send_and_receive("final", 1, TO_VALENCIA) == to_wire_result(
        trains_model.parse(TO_VALENCIA), 1
    )
