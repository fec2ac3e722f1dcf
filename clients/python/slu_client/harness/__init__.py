"""Tools for testing programs that use a slu-stream server. They do not import `slu_stream`."""

from slu_client.harness.assertions import assert_frames, assert_tasks, format_frames
from slu_client.harness.calls import play_call, play_call_blocking
from slu_client.harness.recording import assert_same_finals, record
from slu_client.harness.serving import Worker
from slu_client.harness.speech import Voice
from slu_client.harness.steps import Step, load, play, play_blocking, save
from slu_client.harness.traffic import LoadReport, run_load

__all__ = [
    "LoadReport",
    "Step",
    "Voice",
    "Worker",
    "assert_frames",
    "assert_same_finals",
    "assert_tasks",
    "format_frames",
    "load",
    "play",
    "play_blocking",
    "play_call",
    "play_call_blocking",
    "record",
    "run_load",
    "save",
]
