"""Vendor-specific behaviour of each recogniser adapter."""

from types import SimpleNamespace

import pytest

from slu_stream import Hypothesis, InputError
from slu_stream.integrations import recognisers
from tests.integrations.recognisers import vendors
from tests.integrations.recognisers.vendors import build_alternatives, collect_finals, feed_events


def build_utterance_end(last_word_end):
    return {"type": "UtteranceEnd", "channel": [0, 1], "last_word_end": last_word_end}


def test_vosk_confidences_are_log_scores(trains_model, stream):
    nbest = [Hypothesis("to cuenca", 290.0), Hypothesis("to vigo", 310.5)]
    event = {
        "alternatives": [{"text": hypothesis.text, "confidence": hypothesis.score} for hypothesis in nbest]
    }

    assert collect_finals(recognisers.Vosk(stream), [event]) == [trains_model.parse(nbest)]


def test_vosk_results_without_timestamps_are_not_deduplicated(stream):
    events = ['{\n  "text" : "yes"\n}', '{"text": "yes"}', '{"text": ""}']

    assert feed_events(recognisers.Vosk(stream), events) == ["yes.", "yes."]


def test_consumed_words_are_counted_per_character_in_chinese(stream):
    vosk = recognisers.Vosk(stream)
    vosk.feed({"partial": "你好"})
    vosk.end_turn()

    assert feed_events(vosk, [{"text": "你好，去银行"}]) == ["去银行."]


@pytest.mark.parametrize("end_event", ["UtteranceEnd", "empty speech_final", "repeat with speech_final"])
def test_deepgram_segments_accumulate_and_turn_ends_once(stream, end_event):
    vendor = vendors.Deepgram()
    messages = [
        vendor.build_segment_final("train times"),
        vendor.build_segment_final(""),
        vendor.build_segment_final("to vigo"),
    ]
    end_events = {
        "UtteranceEnd": build_utterance_end(2.8),
        "empty speech_final": vendor.build_final(""),
        "repeat with speech_final": messages[-1] | {"speech_final": True},
    }
    deepgram = vendor.adapter_class(stream)

    assert feed_events(deepgram, vendor.to_sdk_objects(messages)) == ["train times", "train times to vigo"]
    assert feed_events(deepgram, vendor.to_sdk_objects([end_events[end_event]])) == ["train times to vigo."]
    assert feed_events(deepgram, vendor.to_sdk_objects([build_utterance_end(2.8)])) == []


def test_deepgram_stale_end_events_do_not_end_next_turn(stream):
    vendor = vendors.Deepgram()
    first = vendor.build_final("yes")
    messages = [
        first,
        vendor.build_partial("to"),
        build_utterance_end(0.8),
        build_utterance_end(-1),
        first,
        vendor.build_final("to vigo"),
    ]

    assert feed_events(vendor.adapter_class(stream), vendor.to_sdk_objects(messages)) == [
        "yes.",
        "to",
        "to vigo.",
    ]


def test_deepgram_timestamps_restart_with_new_request(stream):
    first = vendors.Deepgram().build_final("yes")

    assert (
        feed_events(recognisers.Deepgram(stream), [first, first | {"metadata": {"request_id": "r2"}}])
        == ["yes."] * 2
    )


def test_flux_eager_end_of_turn_leaves_turn_open(stream):
    vendor = vendors.Flux()
    messages = [
        vendor.build_partial("trains") | {"event": event} for event in ("EagerEndOfTurn", "TurnResumed")
    ]

    assert feed_events(vendor.adapter_class(stream), vendor.to_sdk_objects(messages)) == ["trains", "trains"]


@pytest.mark.parametrize("vendor_class", [vendors.Flux, vendors.AssemblyAI, vendors.Amazon])
def test_new_segment_id_closes_segment_without_final(stream, vendor_class):
    vendor = vendor_class()
    messages = [vendor.build_partial("yes")]
    late_final = vendor.build_final("yes")
    messages += [vendor.build_partial("yes"), late_final, messages[0], vendor.build_final("yes please")]

    assert feed_events(vendor.adapter_class(stream), vendor.to_sdk_objects(messages)) == [
        "yes",
        "yes.",
        "yes",
        "yes please.",
    ]


@pytest.mark.parametrize("vendor", [vendors.GoogleV1(), vendors.GoogleV2()], ids=["v1", "v2"])
def test_google_concatenates_results_and_ignores_voice_activity_events(stream, vendor):
    results = [{"alternatives": build_alternatives([text])} for text in ("yes", " trains", " to")]
    messages = [
        {"results": [results[0] | {"isFinal": True}, *results[1:]]},
        {"speechEventType": "SPEECH_ACTIVITY_END"},
        {"speechEventType": "END_OF_SINGLE_UTTERANCE"},
        vendor.build_final(" trains to vigo"),
    ]

    assert feed_events(vendor.adapter_class(stream), vendor.to_sdk_objects(messages)) == [
        "yes.",
        "trains to",
        "trains to vigo.",
    ]


def test_google_zero_confidence_is_unset(trains_model, stream):
    vendor, texts = vendors.GoogleV1(), ["trains to mad rid", "trains to madrid"]

    assert collect_finals(
        vendor.adapter_class(stream), vendor.to_sdk_objects([vendor.build_final(*texts)])
    ) == [trains_model.parse(texts)]


def test_google_identical_finals_in_separate_requests_are_two_turns(stream):
    vendor = vendors.GoogleV1()
    request = vendor.to_sdk_objects(
        [{"speechEventType": "END_OF_SINGLE_UTTERANCE"}, vendor.build_final("yes")]
    )

    assert feed_events(vendor.adapter_class(stream), request * 2) == ["yes.", "yes."]


def test_azure_uses_nbest_order_and_display_form(stream):
    vendor = vendors.Azure()
    nbest = [
        {"Confidence": 0.2, "Lexical": "at six thirty five", "Display": "At 6:35."},
        {"Confidence": 0.9, "Lexical": "at six thirty nine", "Display": "At 6:39."},
    ]
    messages = [vendor.build_partial("at 6:35"), vendor.build_final("unused") | {"NBest": nbest}]

    [result] = collect_finals(vendor.adapter_class(stream), vendor.to_sdk_objects(messages))
    assert (result.text, result.frames[0].slots[0].value) == ("At 6:35.", "06:35")


def test_azure_accepts_sdk_results_and_simple_phrases(stream):
    vendor = vendors.Azure()
    phrase = {"RecognitionStatus": "Success", "DisplayText": "no", "Offset": 0, "Duration": 9}
    results = [event.result for event in vendor.to_sdk_objects([phrase]) if hasattr(event, "result")]
    from_javascript = phrase | {"RecognitionStatus": 0}

    assert feed_events(vendor.adapter_class(stream), [*results, from_javascript]) == ["no.", "no."]


@pytest.mark.parametrize(
    ("vendor", "end_event"),
    [
        (vendors.Azure(), {"RecognitionStatus": "EndOfDictation"}),
        (vendors.Azure(), SimpleNamespace(session_id="s1")),
        (vendors.AssemblyAI(), {"type": "Termination"}),
        (vendors.AssemblyAI(), {"type": "Begin", "id": "s2"}),
        (vendors.WebSpeech(), {"type": "end"}),
        (vendors.WebSpeech(), {"type": "start"}),
    ],
)
def test_session_end_finishes_turn_and_releases_segment_ids(stream, vendor, end_event):
    session = [vendor.build_final("yes"), vendor.build_partial("to vigo"), end_event]

    assert feed_events(vendor.adapter_class(stream), session * 2) == ["yes.", "to vigo", "to vigo."] * 2


def test_session_end_only_closes_segment_without_auto_end(stream):
    vendor = vendors.WebSpeech()
    events = [
        vendor.build_partial("trains"),
        {"type": "end"},
        {"type": "start"},
        vendor.build_partial("to vigo"),
    ]

    assert feed_events(vendor.adapter_class(stream, auto_end=False), events) == [
        "trains",
        "trains",
        "trains to vigo",
    ]


def test_assemblyai_late_formatted_duplicate_is_ignored(stream):
    vendor = vendors.AssemblyAI()
    unformatted = vendor.build_final("yes")
    formatted = unformatted | {"transcript": "Yes.", "turn_is_formatted": True}
    messages = [unformatted, vendor.build_partial("to"), formatted, vendor.build_final("to vigo")]

    assert feed_events(vendor.adapter_class(stream), vendor.to_sdk_objects(messages)) == [
        "yes.",
        "to",
        "to vigo.",
    ]


def test_amazon_accepts_wrapped_events(stream):
    vendor = vendors.Amazon()
    events = [
        {"TranscriptEvent": vendor.build_final("yes")},
        SimpleNamespace(value=vendor.to_sdk_objects([vendor.build_final("no")])[0]),
    ]

    assert feed_events(vendor.adapter_class(stream), events) == ["yes.", "no."]


def test_web_speech_handles_implicit_restart_and_removed_interim_result(stream):
    first, second = vendors.WebSpeech(), vendors.WebSpeech()
    events = [
        first.build_final("yes"),
        second.build_partial("the"),
        {"results": []},
        second.build_final("yes"),
    ]

    assert feed_events(recognisers.WebSpeech(stream), events) == ["yes.", "the", "", "yes."]


@pytest.mark.parametrize(
    ("vendor", "message"),
    [
        (vendors.Deepgram(), {"type": "Metadata", "request_id": "r1", "duration": 3.0}),
        (vendors.Deepgram(), {"type": "SpeechStarted", "channel": [0, 1], "timestamp": 0.1}),
        (vendors.Deepgram(), {"type": "SomethingNew"}),
        (vendors.Flux(), {"type": "Connected", "request_id": "r1", "sequence_id": 0}),
        (vendors.GoogleV1(), {}),
        (vendors.GoogleV1(), {"totalBilledTime": "3s"}),
        (vendors.GoogleV2(), {"metadata": {"totalBilledDuration": "3s"}}),
        (vendors.AssemblyAI(), {"type": "SpeechStarted", "timestamp": 5}),
        (vendors.AssemblyAI(), {"type": "Warning", "warning_code": 1, "warning": "slow"}),
        (vendors.Amazon(), {"Transcript": {"Results": []}}),
    ],
)
def test_metadata_messages_leave_turn_unchanged(stream, vendor, message):
    adapter = vendor.adapter_class(stream)

    assert feed_events(
        adapter, [vendor.build_partial("yes"), message, *vendor.to_sdk_objects([message])]
    ) == ["yes"]
    assert adapter.end_turn()[0].result.text == "yes"


@pytest.mark.parametrize(
    ("vendor", "message"),
    [
        (vendors.Deepgram(), {"type": "Error", "variant": "SchemaError", "description": "no credit"}),
        (vendors.Flux(), {"type": "Error", "code": "X", "sequence_id": 1, "description": "no credit"}),
        (vendors.GoogleV1(), {"error": {"code": 8, "message": "no credit"}}),
        (vendors.Azure(), {"RecognitionStatus": "no credit"}),
        (vendors.AssemblyAI(), {"error": "no credit"}),
        (vendors.Amazon(), {"Message": "no credit"}),
        (vendors.WebSpeech(), {"type": "error", "error": "no credit"}),
    ],
)
def test_recogniser_error_is_raised_and_turn_is_preserved(stream, vendor, message):
    adapter = vendor.adapter_class(stream)
    adapter.feed(vendor.build_partial("yes"))

    with pytest.raises(recognisers.RecogniserError, match="failed: no credit"):
        adapter.feed(message)
    assert adapter.end_stream()[0].result.text == "yes"


def test_azure_cancellation_raises_with_error_details(stream):
    # A stub, since the real SDK takes ten seconds to release a recogniser that has failed.
    result = SimpleNamespace(json="", cancellation_details=SimpleNamespace(error_details="no credit"))

    with pytest.raises(recognisers.RecogniserError, match="Azure failed: no credit"):
        recognisers.Azure(stream).feed(SimpleNamespace(session_id="s1", result=result))


def test_validation_error_names_field_path(stream):
    message = r"bad Google event: event.results\[0\].alternatives\[0\].transcript must be a string, not 7"

    with pytest.raises(InputError, match=message):
        recognisers.Google(stream).feed({"results": [{"alternatives": [{"transcript": 7}]}]})


def build_channel_final(vendor, text, index):
    message = vendor.build_final(text)
    if isinstance(vendor, vendors.Deepgram):
        message["channel_index"] = [index, 2]
    elif isinstance(vendor, vendors.GoogleV1):
        message["results"][0]["channelTag"] = index + 1
    elif isinstance(vendor, vendors.Azure):
        message["Channel"] = index
    else:
        message["Transcript"]["Results"][0]["ChannelId"] = f"ch_{index}"
    return message


@pytest.mark.parametrize(
    ("vendor_class", "second_channel"),
    [(vendors.Deepgram, 1), (vendors.GoogleV1, 2), (vendors.Azure, 1), (vendors.Amazon, "ch_1")],
)
def test_channels_are_never_mixed(stream, vendor_class, second_channel):
    vendor = vendor_class()
    events = [build_channel_final(vendor, "yes", 0), build_channel_final(vendor, "no", 1)]

    assert feed_events(vendor.adapter_class(stream, channel=second_channel), events) == ["no."]
    with pytest.raises(InputError, match="create one adapter for each"):
        feed_events(vendor.adapter_class(stream), events)
    with pytest.raises(InputError, match="has the wrong type: the recogniser's identifiers are like"):
        feed_events(
            vendor.adapter_class(stream, channel=1 if isinstance(second_channel, str) else "1"), events
        )
