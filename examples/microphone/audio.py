"""Reads audio from a WAV file or a microphone, as 100 ms chunks of 16-bit mono samples at 16 kHz."""

import wave
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly

SAMPLE_RATE = 16_000
CHUNK_SAMPLES = SAMPLE_RATE // 10


class AudioError(Exception):
    """The audio file or the microphone cannot be read."""

    pass


def read_wav(path: Path) -> Iterator[bytes]:
    """Return the chunks of the 16-bit WAV file `path`, downmixed to mono and resampled to `SAMPLE_RATE`."""
    try:
        with wave.open(str(path)) as wav:
            channel_count, sample_width, sample_rate, frame_count, *_ = wav.getparams()
            data = wav.readframes(frame_count)
    except OSError as error:
        raise AudioError(f"{path}: {error.strerror}") from None
    except wave.Error, EOFError:
        sample_width = sample_rate = 0
    if sample_width != 2 or not sample_rate:
        raise AudioError(f"{path} is not a 16-bit PCM WAV file. Try: sox {path} -b 16 -c 1 pcm.wav")
    interleaved = np.frombuffer(data, "<i2", count=len(data) // (2 * channel_count) * channel_count)
    mono = interleaved.reshape(-1, channel_count).mean(axis=1)
    samples = resample_poly(mono, SAMPLE_RATE, sample_rate).clip(-32768, 32767).astype(np.int16)
    return (
        samples[start : start + CHUNK_SAMPLES].tobytes() for start in range(0, len(samples), CHUNK_SAMPLES)
    )


def read_microphone() -> Iterator[bytes]:
    """Yield chunks from the default microphone indefinitely."""
    try:
        import sounddevice
    except OSError as error:
        raise AudioError(f"{error}. On Debian or Ubuntu, install libportaudio2") from None
    try:
        with sounddevice.RawInputStream(samplerate=SAMPLE_RATE, channels=1, dtype="int16") as microphone:
            while True:
                yield bytes(microphone.read(CHUNK_SAMPLES)[0])
    except sounddevice.PortAudioError as error:
        raise AudioError(f"cannot record: {error}") from None
