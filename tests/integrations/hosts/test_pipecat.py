"""Tests of `SluProcessor` in a running pipeline, and of the example in docs/integrations/pipecat.md."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMUserAggregator, LLMUserAggregatorParams
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.turns.user_start import TranscriptionUserTurnStartStrategy
from pipecat.turns.user_stop import ExternalUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.workers.runner import WorkerRunner

from slu_stream.integrations.pipecat import SluContextFrame, SluProcessor, SluResultFrame
from tests.server.wire import wait_until
from tests.support import doc_pages

PAGE = "docs/integrations/pipecat.md"
UP, DOWN = FrameDirection.UPSTREAM, FrameDirection.DOWNSTREAM
Started, Stopped = frames.UserStartedSpeakingFrame, frames.UserStoppedSpeakingFrame
LONG_TIMEOUT_SECONDS = 3600


def build_interim(text):
    return frames.InterimTranscriptionFrame(text, "caller", "")


def build_transcription(text, finalized=False):
    return frames.TranscriptionFrame(text, "caller", "", finalized=finalized)


class FrameRecorder(FrameProcessor):
    """Records the frames that it forwards. Direct mode has no queue, so it preserves their order."""

    def __init__(self):
        super().__init__(enable_direct_mode=True)
        self.recorded_frames = []

    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        self.recorded_frames.append(frame)
        await self.push_frame(frame, direction)

    def get_frames(self, frame_type):
        return [frame for frame in self.recorded_frames if isinstance(frame, frame_type)]


class PipelineHarness:
    """A `SluProcessor` between two recorders, which also inject frames."""

    def __init__(self, processor):
        self.processor = processor
        self.upstream_recorder = FrameRecorder()
        self.downstream_recorder = FrameRecorder()

    async def send_frames(self, *script):
        """Push turn boundary frames upstream, as the user aggregator does, and other frames downstream."""
        for frame in script:
            await (self.push_upstream if isinstance(frame, Started | Stopped) else self.push_downstream)(
                frame
            )

    async def push_downstream(self, *script):
        for frame in script:
            await self.upstream_recorder.push_frame(frame, DOWN)

    async def push_upstream(self, *script):
        for frame in script:
            await self.downstream_recorder.push_frame(frame, UP)

    def get_results(self, final):
        return [
            frame.result
            for frame in self.downstream_recorder.get_frames(SluResultFrame)
            if frame.final == final
        ]

    @property
    def final_texts(self):
        return [result.text for result in self.get_results(final=True)]


@pytest.fixture
def start_pipeline(trains_model):
    @asynccontextmanager
    async def run_pipeline(*extra_processors, wait_seconds=LONG_TIMEOUT_SECONDS):
        harness = PipelineHarness(SluProcessor(trains_model, wait_seconds=wait_seconds))
        pipeline = Pipeline(
            [harness.upstream_recorder, harness.processor, *extra_processors, harness.downstream_recorder]
        )
        harness.worker = PipelineWorker(pipeline, enable_rtvi=False)
        runner = WorkerRunner(handle_sigint=False)
        await runner.add_workers(harness.worker)
        runner_task = asyncio.create_task(runner.run())
        await wait_until(lambda: harness.downstream_recorder.get_frames(frames.StartFrame))
        try:
            yield harness
        finally:
            await harness.worker.stop_when_done()
            await runner_task

    return run_pipeline


async def test_turn_with_revisions_emits_partials_then_final(start_pipeline, trains_model):
    async with start_pipeline() as harness:
        await harness.send_frames(Started(), build_interim("how much"), build_interim("how much to mad"))
        await harness.send_frames(build_transcription("How much to Madrid?"))
        assert harness.final_texts == []
        await harness.send_frames(Stopped())
        assert harness.get_results(final=True) == [trains_model.parse("How much to Madrid?")]
    partials = [result.text for result in harness.get_results(final=False)]
    assert partials == ["how much", "how much to mad", "How much to Madrid?"]


@pytest.mark.parametrize(
    "script",
    [
        [Started, "trains", "to vigo", Stopped],
        ["trains", Started, "to vigo", Stopped],
        [Started, Stopped, "trains to vigo"],
        [Started, "trains", "to…", Stopped, "to vigo"],
        [Started, frames.InterruptionFrame, "trains", frames.InterruptionFrame, "to vigo", Stopped],
        ["trains", Started, frames.InterruptionFrame, "to vigo", Stopped],
        [Started, "", "trains", " ", "to vigo", "", Stopped, Stopped, ""],
        [Started, "trains to vigo", "and…", "", Stopped],
        [Started, "trains…", Stopped, Started, "trains to vigo", Stopped],
    ],
    ids=lambda script: " ".join(getattr(step, "__name__", repr(step)) for step in script),
)
async def test_each_frame_order_emits_one_final_without_timeout(start_pipeline, script):
    """An ellipsis marks an interim transcription."""

    def build_frame(step):
        if callable(step):
            return step()
        return build_interim(step[:-1]) if step.endswith("…") else build_transcription(step)

    async with start_pipeline() as harness:
        await harness.send_frames(*map(build_frame, script))
        assert harness.final_texts == ["trains to vigo"]
    assert harness.final_texts == ["trains to vigo"]


async def test_downstream_stop_frame_waits_for_finalized_transcription(start_pipeline):
    async with start_pipeline() as harness:
        await harness.push_downstream(
            Started(), build_transcription("trains"), Stopped(), build_transcription("from leon")
        )
        assert harness.final_texts == []
        await harness.push_downstream(build_transcription("to vigo", finalized=True))
        assert harness.final_texts == ["trains from leon to vigo"]


async def test_next_turn_start_finishes_pending_turn(start_pipeline):
    async with start_pipeline() as harness:
        await harness.push_downstream(
            Started(),
            build_transcription("trains"),
            Stopped(),
            Started(),
            build_transcription("bye", True),
            Stopped(),
        )
        assert harness.final_texts == ["trains", "bye"]


async def test_timeout_finalises_interim_transcription(start_pipeline):
    async with start_pipeline(wait_seconds=0) as harness:
        await harness.send_frames(Started(), build_interim("trains to vigo"), Stopped())
        await wait_until(lambda: harness.final_texts)
    assert harness.final_texts == ["trains to vigo"]


async def test_transcription_outside_turn_is_dropped(start_pipeline):
    async with start_pipeline(wait_seconds=0) as harness:
        await harness.send_frames(
            Started(), build_transcription("book it"), Stopped(), build_transcription("book it")
        )
        await asyncio.sleep(0.01)
        await harness.send_frames(Started(), build_transcription("goodbye"), Stopped())
    assert harness.final_texts == ["book it", "goodbye"]


async def test_transcriptions_are_ignored_while_muted(start_pipeline):
    async with start_pipeline() as harness:
        await harness.push_upstream(frames.UserMuteStartedFrame())
        await harness.send_frames(build_interim("book"), build_transcription("book it"))
        await harness.push_upstream(frames.UserMuteStoppedFrame())
        await harness.send_frames(Started(), build_transcription("goodbye"), Stopped())
    assert [frame.result.text for frame in harness.downstream_recorder.get_frames(SluResultFrame)] == [
        "goodbye",
        "goodbye",
    ]


async def test_turn_without_words_emits_no_result(start_pipeline):
    async with start_pipeline() as harness:
        await harness.send_frames(Started(), Stopped())
    assert harness.downstream_recorder.get_frames(SluResultFrame) == []


async def test_end_frame_finishes_open_turn(start_pipeline):
    async with start_pipeline() as harness:
        await harness.send_frames(Started(), build_interim("goodbye"))
    assert harness.final_texts == ["goodbye"]
    assert isinstance(harness.downstream_recorder.recorded_frames[-1], frames.EndFrame)


async def test_pipeline_cancellation_drops_turn_and_timeout_task(start_pipeline):
    async with start_pipeline() as harness:
        await harness.send_frames(Started(), build_interim("book it"), Stopped())
        await harness.worker.cancel()
    assert harness.final_texts == []
    assert not [task for task in asyncio.all_tasks() if "SluProcessor" in task.get_name()]


async def test_cleanup_cancels_timeout_task_without_cancel_frame(start_pipeline):
    """A pipeline that is cancelled during startup may send no `CancelFrame`."""
    async with start_pipeline() as harness:
        await harness.send_frames(Started(), build_interim("book it"), Stopped())
        [timeout_task] = [
            task for task in asyncio.all_tasks() if "_end_turn_after_timeout" in task.get_name()
        ]
        await harness.processor.cleanup()
        assert timeout_task.done()


async def test_every_frame_is_forwarded(start_pipeline):
    downstream_frames = [
        Started(),
        build_interim("to"),
        build_transcription("to vigo"),
        frames.TextFrame("hello"),
        SluContextFrame({}),
    ]
    upstream_frames = [frames.InterruptionFrame(), Stopped(), SluContextFrame({})]
    async with start_pipeline() as harness:
        await harness.push_downstream(*downstream_frames)
        await harness.push_upstream(*upstream_frames)
    assert [
        frame
        for frame in harness.downstream_recorder.recorded_frames
        if any(frame is sent for sent in downstream_frames)
    ] == downstream_frames
    assert [
        frame
        for frame in harness.upstream_recorder.recorded_frames
        if any(frame is sent for sent in upstream_frames)
    ] == upstream_frames


async def test_final_survives_interruption_in_downstream_queue(start_pipeline):
    class BlockingProcessor(FrameProcessor):
        async def process_frame(self, frame, direction):
            await super().process_frame(frame, direction)
            if isinstance(frame, frames.TranscriptionFrame):
                is_blocked.set()
                await asyncio.Event().wait()
            await self.push_frame(frame, direction)

    is_blocked = asyncio.Event()
    async with start_pipeline(BlockingProcessor()) as harness:
        await harness.push_downstream(Started(), build_transcription("book it", finalized=True), Stopped())
        await is_blocked.wait()
        await harness.push_downstream(frames.InterruptionFrame())
    assert harness.final_texts == ["book it"]


async def test_context_is_set_by_method_or_frame(start_pipeline):
    async with start_pipeline() as harness:
        harness.processor.set_context({"allow": ["price"]})
        await harness.send_frames(Started(), build_transcription("goodbye"), Stopped())
        await harness.push_upstream(SluContextFrame({"allow": None}))
        await harness.send_frames(Started(), build_transcription("goodbye"), Stopped())
    assert [[frame.intent for frame in result.frames] for result in harness.get_results(True)] == [
        [],
        ["goodbye"],
    ]


async def test_invalid_input_is_reported_and_affects_only_its_turn(start_pipeline):
    invalid_frames = [SluContextFrame({"allow": ["dance"]}), build_transcription("no " * 3000)]
    async with start_pipeline() as harness:
        await harness.send_frames(
            Started(),
            build_transcription("book it"),
            *invalid_frames,
            Stopped(),
            Started(),
            build_transcription("book it"),
            Stopped(),
        )
    errors = harness.upstream_recorder.get_frames(frames.ErrorFrame)
    assert "dance" in errors[0].error and "too long" in errors[1].error
    assert all(frame in harness.downstream_recorder.recorded_frames for frame in invalid_frames)
    assert [len(result.frames) for result in harness.get_results(final=True)] == [0, 1]
    assert harness.get_results(final=True)[0].confidence == 0


async def test_user_aggregator_controls_turn_boundaries(start_pipeline):
    strategies = UserTurnStrategies(
        start=[TranscriptionUserTurnStartStrategy()],
        stop=[ExternalUserTurnStopStrategy(timeout=LONG_TIMEOUT_SECONDS)],
    )
    context = LLMContext()
    aggregator = LLMUserAggregator(context, params=LLMUserAggregatorParams(user_turn_strategies=strategies))
    async with start_pipeline(aggregator) as harness:
        for turn_count, words in enumerate(["to vigo", "to leon"], 1):
            await harness.push_downstream(build_interim("train"))
            await wait_until(
                lambda turn_count=turn_count: (
                    len(harness.downstream_recorder.get_frames(frames.InterruptionFrame)) == turn_count
                )
            )
            await harness.push_downstream(
                build_transcription("trains"),
                build_transcription(words),
                frames.ProposedUserStoppedSpeakingFrame(),
            )
            await wait_until(lambda turn_count=turn_count: len(harness.final_texts) == turn_count)
    assert harness.final_texts == ["trains to vigo", "trains to leon"]
    assert harness.final_texts == [message["content"] for message in context.get_messages()]


@pytest.mark.usefixtures("model_working_directory")
def test_documented_example_prints_documented_output(capsys):
    exec(doc_pages.join_code_blocks(PAGE, "python"), {})
    assert [capsys.readouterr().out] == doc_pages.get_code_blocks(PAGE, "text")


async def test_turn_with_rejected_input_has_tags(start_pipeline):
    async with start_pipeline() as harness:
        await harness.send_frames(
            Started(), build_transcription("book it"), build_transcription("no " * 3000), Stopped()
        )
    assert [result.tags for result in harness.get_results(final=True)] == [[("book", "O"), ("it", "O")]]
