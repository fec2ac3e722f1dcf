"""Tests of `SluListener`, and of the examples in docs/integrations/livekit.md."""

import asyncio

import pytest
from livekit.agents import AgentSession, stt
from livekit.agents.stt import SpeechData, SpeechEvent, SpeechEventType
from livekit.agents.types import DEFAULT_API_CONNECT_OPTIONS

from slu_stream.integrations.livekit import SluListener
from tests.support import doc_pages

PAGE = "docs/integrations/livekit.md"
START, END = SpeechEvent(SpeechEventType.START_OF_SPEECH), SpeechEvent(SpeechEventType.END_OF_SPEECH)
NBEST_WITH_ERROR = ["how much is a ticket to mad rid", "how much is a ticket to madrid"]


def make_event_builder(event_type):
    return lambda *texts: SpeechEvent(event_type, alternatives=[SpeechData("en", text) for text in texts])


build_interim = make_event_builder(SpeechEventType.INTERIM_TRANSCRIPT)
build_preflight = make_event_builder(SpeechEventType.PREFLIGHT_TRANSCRIPT)
build_final = make_event_builder(SpeechEventType.FINAL_TRANSCRIPT)


async def feed_events(listener, *events):
    """Pass `events` through `listener`, and assert that it yields the same objects in order."""

    async def generate_events():
        for event in events:
            yield event

    forwarded_events = [event async for event in listener.listen(generate_events())]
    assert list(map(id, forwarded_events)) == list(map(id, events))


@pytest.fixture
def partials():
    return []


@pytest.fixture
def listener(trains_model, partials):
    return SluListener(trains_model, lambda result: partials.append(result.text))


async def test_turn_with_revisions_and_multiple_segments(listener, partials, trains_model):
    await feed_events(
        listener,
        START,
        build_interim("rain"),
        build_final("trains"),
        END,
        build_interim("to"),
        build_final("to vigo"),
        END,
    )
    assert partials == ["rain", "trains", "trains to", "trains to vigo"]
    assert listener.finish("trains to vigo") == trains_model.parse("trains to vigo")


async def test_finish_decodes_alternatives_absent_from_transcript(listener):
    await feed_events(listener, build_final("hello"), build_final(*NBEST_WITH_ERROR))
    assert listener.finish(f"hello {NBEST_WITH_ERROR[0]}").text == f"hello {NBEST_WITH_ERROR[1]}"


@pytest.mark.parametrize("confidences", [(0.0, 0.0), (0.2, 1.0), (97.0, -3.0), (float("nan"), None)])
async def test_alternatives_are_weighted_by_rank_not_confidence(listener, trains_model, confidences):
    event = build_final("trains to vigo", "trains to leon")
    for alternative, confidence in zip(event.alternatives, confidences):
        alternative.confidence = confidence
    await feed_events(listener, event)
    assert listener.finish("trains to vigo") == trains_model.parse(["trains to vigo", "trains to leon"])


async def test_events_without_new_words_emit_no_partial(listener, partials):
    usage = SpeechEvent(SpeechEventType.RECOGNITION_USAGE)
    await feed_events(
        listener,
        build_final(),
        build_final(""),
        build_interim(" "),
        usage,
        build_interim("trains to vigo"),
        build_preflight("vigo"),
    )
    assert partials == ["trains to vigo"]


async def test_empty_final_retracts_interim_transcript(listener, partials):
    await feed_events(
        listener, build_final("trains"), build_interim("book"), build_final(""), build_final("to vigo")
    )
    assert partials == ["trains", "trains book", "trains", "trains to vigo"]


async def test_skipped_turn_is_excluded_from_next_turn(listener, trains_model):
    await feed_events(
        listener, build_final("book it"), build_final(*NBEST_WITH_ERROR), build_final(*NBEST_WITH_ERROR)
    )
    assert listener.finish(NBEST_WITH_ERROR[0]) == trains_model.parse(NBEST_WITH_ERROR)


async def test_later_segments_are_retained_for_next_turn(listener, trains_model):
    await feed_events(
        listener,
        build_final("trains"),
        build_final("to vigo"),
        build_final(*NBEST_WITH_ERROR),
        build_interim("and"),
    )
    assert listener.finish("trains to vigo").text == "trains to vigo"
    assert listener.finish(NBEST_WITH_ERROR[0]) == trains_model.parse(NBEST_WITH_ERROR)


@pytest.mark.parametrize("text", ["trains to vigo", "goodbye", "", None])
async def test_transcript_without_matching_segments_is_parsed_directly(listener, trains_model, text):
    await feed_events(listener, build_final("trains"), build_interim("to vigo"))
    assert listener.finish(text) == trains_model.parse(text or "")


async def test_restarting_node_discards_open_turn(listener, partials):
    await feed_events(listener, build_final("book it"))
    await feed_events(listener, build_interim("goodbye"))
    assert partials == ["book it", "goodbye"]


async def test_context_constrains_result(listener):
    listener.set_context({"allow": ["price"]})
    await feed_events(listener, build_final("goodbye"))
    assert listener.finish("goodbye").frames == []


async def test_oversized_input_is_logged_and_later_turns_succeed(listener, partials, caplog):
    oversized_text = "book it " * 1500
    await feed_events(listener, build_final(oversized_text), build_final(*["goodbye"] * 300))
    assert partials == ["goodbye"]
    result = listener.finish(oversized_text)
    assert (result.frames, result.confidence) == ([], 0)
    assert caplog.text.count("too long") == 2
    assert listener.finish("goodbye").frames[0].intent == "goodbye"


async def test_async_callback_exception_is_logged(trains_model, caplog):
    async def raise_error(result):
        raise RuntimeError(f"no fares for {result.text}")

    await feed_events(SluListener(trains_model, raise_error), build_interim("vigo"), build_final("leon"))
    assert "no fares for vigo" in caplog.text and "no fares for leon" in caplog.text


async def test_closing_wrapper_closes_inner_generator(listener):
    async def generate_forever():
        while True:
            yield START

    stt_node = generate_forever()
    events = listener.listen(stt_node)
    await anext(events)
    await events.aclose()
    assert await anext(stt_node, None) is None


class ScriptedSTT(stt.STT):
    """A streaming recogniser that emits the scripted `events`."""

    def __init__(self, events):
        super().__init__(capabilities=stt.STTCapabilities(streaming=True, interim_results=True))
        self.events = events

    async def _recognize_impl(self, buffer, **options):
        raise AssertionError("the session must call stream(), not recognize()")

    def stream(self, *, conn_options=DEFAULT_API_CONNECT_OPTIONS, **options):
        return ScriptedStream(stt=self, conn_options=conn_options)


class ScriptedStream(stt.RecognizeStream):
    async def _run(self):
        for event in self._stt.events:
            self._event_ch.send_nowait(event)
        await asyncio.Event().wait()


@pytest.mark.usefixtures("model_working_directory")
async def test_documented_agent_runs_in_agent_session():
    printed_lines = asyncio.Queue()
    namespace = {"print": lambda *words: printed_lines.put_nowait(" ".join(map(str, words)))}
    exec(doc_pages.get_code_blocks(PAGE, "python")[0], namespace)
    session = AgentSession(
        stt=ScriptedSTT([START, build_interim("how much"), build_final(*NBEST_WITH_ERROR), END]),
        vad=None,
        session_close_transcript_timeout=0.0,
        turn_handling={
            "turn_detection": "stt",
            "endpointing": {"min_delay": 0.0},
            "interruption": {"mode": "vad"},
        },
    )
    await session.start(namespace["TrainsAgent"]())
    try:
        async with asyncio.timeout(10):
            lines = [await printed_lines.get() for _ in range(3)]
    finally:
        await session.aclose()
    assert lines == doc_pages.join_code_blocks(PAGE, "text").splitlines()


@pytest.mark.usefixtures("model_working_directory")
def test_documented_example_prints_documented_output(capsys):
    exec(doc_pages.join_code_blocks(PAGE, "python"), {})
    assert [capsys.readouterr().out] == doc_pages.get_code_blocks(PAGE, "text")


def test_oversized_turn_result_has_tags(listener):
    assert listener.finish("no " * 3000).tags == [("no", "O")] * 3000
