"""Tests of the PocketSphinx adapter and the microphone example, with a real decoder on synthesised speech."""

import subprocess
import sys
import wave
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock, Mock

import numpy as np
import pytest

from slu_stream import InputError, SluError
from slu_stream.integrations.recognisers import PocketSphinx
from tests.integrations.recognisers.vendors import collect_finals

ROOT = Path(__file__).parents[3]
VOICE = "en-us+klatt3"  # PocketSphinx is far less accurate on the default voice.
SILENCE = [bytes(3200)] * 6


@pytest.fixture(scope="module")
def example():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "examples/microphone")
        return import_module("listen")


@pytest.fixture(scope="module")
def shared_decoder(example):
    return example.build_domain_decoder(ROOT / "examples/trains/en.yaml")


@pytest.fixture
def decoder(shared_decoder):
    shared_decoder.reinit_feat()  # Resets acoustic adaptation, so that tests are independent of order.
    return shared_decoder


@pytest.fixture
def synthesise_speech(example, find_program, tmp_path):
    def synthesise_speech(text):
        path = tmp_path / "speech.wav"
        subprocess.run([find_program("espeak-ng"), "-v", VOICE, "-s", "140", "-w", path, text], check=True)
        return list(example.read_wav(path))

    return synthesise_speech


def summarise_frames(result):
    return [(frame.intent, *(slot.value for slot in frame.slots)) for frame in result.frames]


def write_wav(path, data, channels=1, width=2, rate=16000):
    with wave.open(str(path), "wb") as wav:
        wav.setparams((channels, width, rate, 0, "NONE", ""))
        wav.writeframes(data)
    return path


def test_turn_emits_partials_then_distinct_nbest(stream, decoder, synthesise_speech):
    target = Mock(wraps=stream)
    adapter = PocketSphinx(target, decoder)
    audio = b"".join(synthesise_speech("what time is the next train to barcelona") + SILENCE)

    [result] = collect_finals(adapter, [audio[start : start + 2001] for start in range(0, len(audio), 2001)])

    assert summarise_frames(result) == [("timetable", "Barcelona")]
    assert len({call.args[0][0].text for call in target.update.call_args_list}) > 3
    texts = [hypothesis.text for hypothesis in target.finish.call_args.args[0]]
    assert 1 < len(set(texts)) == len(texts) <= 10
    assert adapter.end_stream() == []


def test_repeated_words_after_pause_start_new_turn(stream, decoder, synthesise_speech):
    audio = b"".join(synthesise_speech("how much is a ticket") + SILENCE) * 2

    assert [
        summarise_frames(result)[0][0] for result in collect_finals(PocketSphinx(stream, decoder), [audio])
    ] == ["price"] * 2


def test_segments_form_one_turn_when_audio_is_truncated(stream, decoder, synthesise_speech):
    adapter = PocketSphinx(stream, decoder, auto_end=False)
    truncated_audio = np.trim_zeros(np.frombuffer(b"".join(synthesise_speech("to barcelona")), np.int16), "b")

    assert (
        collect_finals(adapter, [*synthesise_speech("how much is a ticket"), *SILENCE, truncated_audio]) == []
    )
    [(result, final)] = [outcome for outcome in adapter.end_turn() if outcome.final]
    assert final and summarise_frames(result) == [("price", "Barcelona", "second")]
    assert adapter.end_turn() == []


def test_silence_emits_no_turn_and_invalid_audio_is_rejected(stream, decoder):
    adapter = PocketSphinx(stream, decoder)

    assert collect_finals(adapter, [b"", *SILENCE]) == adapter.end_stream() == []
    with pytest.raises(InputError, match="takes audio as bytes, not a str"):
        adapter.feed("speech.wav")
    for samples in np.zeros(160, np.float32), np.zeros((160, 2), np.int16):
        with pytest.raises(InputError, match="one channel of 16-bit"):
            adapter.feed(samples)


def test_missing_package_error_names_extra(stream, monkeypatch):
    monkeypatch.setitem(sys.modules, "pocketsphinx", None)

    with pytest.raises(SluError, match="extra 'pocketsphinx'"):
        PocketSphinx(stream)


@pytest.mark.parametrize(("channels", "rate"), [(1, 8000), (1, 16000), (2, 44100)])
def test_resampling_and_downmixing_preserve_tone(example, tmp_path, channels, rate):
    def generate_tone(rate):
        return 10000 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)

    data = np.repeat(generate_tone(rate), channels).astype("<i2").tobytes()
    chunks = example.read_wav(write_wav(tmp_path / "tone.wav", data, channels, rate=rate))

    samples = np.frombuffer(b"".join(chunks), np.int16)
    assert np.abs(samples - generate_tone(16000))[100:-100].max() < 100


def test_empty_wav_file_yields_no_chunks(example, tmp_path):
    assert list(example.read_wav(write_wav(tmp_path / "empty.wav", b""))) == []


@pytest.mark.parametrize(
    ("create_file", "message"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.write_bytes(b""), "not a 16-bit PCM WAV file"),
        (lambda path: path.write_bytes(b"ID3" * 20), "not a 16-bit PCM WAV file"),
        (lambda path: write_wav(path, bytes(30), width=3), "not a 16-bit PCM WAV file"),
    ],
)
def test_unreadable_wav_file_exits_with_message(example, tmp_path, monkeypatch, create_file, message):
    create_file(tmp_path / "bad.wav")
    monkeypatch.setattr(sys, "argv", ["listen.py", "unread.slu", str(tmp_path / "bad.wav")])

    with pytest.raises(SystemExit, match=f"error: .*bad.wav.*{message}"):
        example.main()


def test_microphone_is_read_until_keyboard_interrupt(
    example, stream, decoder, synthesise_speech, monkeypatch
):
    microphone = MagicMock()
    chunks = [(chunk, False) for chunk in synthesise_speech("how much is a ticket")]
    microphone.return_value.__enter__.return_value.read.side_effect = [*chunks, KeyboardInterrupt]
    device = SimpleNamespace(RawInputStream=microphone, PortAudioError=RuntimeError)
    monkeypatch.setitem(sys.modules, "sounddevice", device)

    *_, (result, final) = example.recognise_audio(PocketSphinx(stream, decoder), example.read_microphone())

    assert final and result.frames[0].intent == "price"
