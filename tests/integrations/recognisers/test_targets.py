"""Tests of adapters with each target type: a `Stream`, the async SDK and the blocking SDK."""

import asyncio
import subprocess
import sys

import pytest

import slu_client
from slu_client import sync
from slu_stream import InputError, LimitError
from slu_stream.integrations import recognisers
from tests.integrations.recognisers import vendors
from tests.integrations.recognisers.vendors import collect_finals, feed_events

OVERSIZED_TEXT = "yes " * 2001


def build_dialogue_events(vendor):
    first_turn = [vendor.build_partial("rain"), vendor.build_final("trains to madrid", "rains to madrid")]
    noise = [vendor.build_partial("the"), vendor.build_final("")]
    return [
        *first_turn,
        first_turn[-1],
        *noise,
        vendor.build_final("yes"),
        vendor.build_final("yes"),
        vendor.build_partial("to vigo"),
    ]


def summarise_results(results):
    return [(result.text, [(frame.intent, frame.slots) for frame in result.frames]) for result in results]


def run_stream(adapter, events):
    return collect_finals(adapter, events) + [result for result, _ in adapter.end_stream()]


@pytest.mark.parametrize("auto_end", [True, False])
@pytest.mark.parametrize("vendor_class", [vendors.Deepgram, vendors.WebSpeech])
async def test_both_sdk_clients_return_same_finals_as_stream(url, stream, vendor_class, auto_end):
    events = build_dialogue_events(vendor_class())
    expected = summarise_results(run_stream(vendor_class.adapter_class(stream, auto_end=auto_end), events))

    def run_blocking_client():
        with sync.connect(url) as dialogue:
            return run_stream(vendor_class.adapter_class(dialogue, auto_end=auto_end), events)

    async with slu_client.connect(url) as dialogue:
        adapter = vendor_class.adapter_class(dialogue, auto_end=auto_end)
        # Like a vendor's callbacks, start a task for each event without awaiting the previous one.
        outcome_lists = await asyncio.gather(*map(adapter.feed, events), adapter.end_stream())

    assert " ".join(text for text, _ in expected) == "trains to madrid yes yes to vigo"
    assert summarise_results(result for outcomes in outcome_lists for result, _ in outcomes) == expected
    assert summarise_results(await asyncio.to_thread(run_blocking_client)) == expected


async def test_retracted_turn_sends_cancelled_message(url):
    async with slu_client.connect(url) as dialogue:
        vosk = recognisers.Vosk(dialogue)
        await vosk.feed({"partial": "yes"})
        await vosk.feed({"text": ""})

        end_message = await anext(event async for event in dialogue.events() if getattr(event, "final", True))
    assert isinstance(end_message, slu_client.CancelledMessage)


def test_turn_rejected_by_stream_does_not_affect_next_turn(stream):
    vendor = vendors.Deepgram()
    deepgram = vendor.adapter_class(stream)
    deepgram.feed(vendor.build_segment_final("no"))

    with pytest.raises(LimitError):
        deepgram.feed(vendor.build_final(OVERSIZED_TEXT))
    assert feed_events(deepgram, [vendor.build_final("to vigo")]) == ["to vigo."]


async def test_turn_rejected_by_server_does_not_affect_next_turn(url):
    vendor = vendors.Deepgram()
    async with slu_client.connect(url) as dialogue:
        deepgram = vendor.adapter_class(dialogue)
        await deepgram.feed(vendor.build_segment_final("no"))

        with pytest.raises(slu_client.ServerError):
            await deepgram.feed(vendor.build_final(OVERSIZED_TEXT))
        [(result, _)] = await deepgram.feed(vendor.build_final("to vigo"))
    assert result.text == "to vigo"


def test_model_is_rejected_as_target(trains_model):
    with pytest.raises(InputError, match="needs a Stream or an SDK dialogue, not a Model"):
        recognisers.Vosk(trains_model)


def test_importing_adapters_loads_no_heavy_dependencies():
    program = "import sys, slu_stream.integrations.recognisers; print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())

    assert "slu_stream.integrations.recognisers.deepgram" in modules
    assert not modules & {"numpy", "numba", "pocketsphinx", "deepgram", "pydantic"}
