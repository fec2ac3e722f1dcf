"""Seeded, mutated messages over real sockets. Set SLU_FUZZ_MESSAGES=100000 for the long run."""

import gc
import json
import os
import random
import tracemalloc
from collections import Counter

import msgspec

from tests.server import wire
from tests.server.wire import TO_MADRID, TO_VALENCIA, get_metric, to_wire_result

MESSAGE_COUNT = int(os.environ.get("SLU_FUZZ_MESSAGES", "2000"))
SEED = int(os.environ.get("SLU_FUZZ_SEED", "0"))
BATCH_SIZE = 100

WORDS = [
    *f"{TO_MADRID} {TO_VALENCIA} no not and sorry i mean tomorrow at six thirty quexford".split(),
    *["6:35", "9" * 40, "İ", "ﬃ", "\0", "\u0301", "\u202e", "北京", "🚆", "'", "½", "", "x" * 300],
]
EDGE_CASE_VALUES = [
    *[None, True, 0, -1, 2**53, 2**64 - 1, 1e308, -1e308, float("nan"), float("inf"), 5e-324],
    *["", "timetable", [], {}, [[]], [None], {"text": ""}, ["a"] * 201, "a " * 2001, b"\xff"],
]


class MessageFuzzer:
    """Generates valid messages, and mutates some of their values and bytes."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.turn = 1

    def generate_payload(self):
        message = self._generate_message()
        if self.rng.random() < 0.3:
            self._replace_random_value(message)
        if self.rng.random() < 0.5:
            return self._corrupt_bytes(msgspec.msgpack.encode(message))
        text = json.dumps(message, default=repr)
        return self._corrupt_bytes(text.encode()).decode(errors="replace")

    def _generate_message(self):
        choose = self.rng.choice
        message_type = choose(["partial"] * 4 + ["segment", "final", "final", "cancel", "context"])
        if message_type == "context":
            return {"type": message_type, **dict(self.rng.sample(self._generate_context_items(), 2))}
        message = {"type": message_type, "turn": self.turn + choose([0] * 8 + [-1, 1])}
        if message_type != "cancel":
            message["nbest"] = [self._generate_hypothesis() for _ in range(choose([0, 1, 1, 3, 10]))]
        if message_type == "segment":
            message["index"] = choose([0, 0, 1, 2])
        self.turn += message_type in ("final", "cancel")
        return message

    def _generate_context_items(self):
        return [
            (
                "system",
                [{"intent": "request", "slots": [{"name": "origin", "value": self._generate_sentence()}]}],
            ),
            ("expect", ["timetable"]),
            ("allow", self.rng.choice([None, [], ["price"]])),
            (
                "lexicons",
                {"cities": [self._generate_sentence(), {"value": 7, "say": [self._generate_sentence()]}]},
            ),
            ("now", self.rng.choice(["2027-03-01T18:35:00+01:00", "8999-12-31T23:59:59-23:59"])),
        ]

    def _generate_hypothesis(self):
        return {
            "text": self._generate_sentence(),
            self.rng.choice(["score", "confidence"]): self.rng.random(),
        }

    def _generate_sentence(self):
        return " ".join(self.rng.choices(WORDS, k=self.rng.randrange(12)))

    def _replace_random_value(self, container):
        key = self.rng.choice(list(container) if isinstance(container, dict) else range(len(container)))
        if container[key] and isinstance(container[key], dict | list) and self.rng.random() < 0.7:
            self._replace_random_value(container[key])
        else:
            container[key] = self.rng.choice(EDGE_CASE_VALUES)

    def _corrupt_bytes(self, payload):
        index = self.rng.randrange(len(payload))
        head, tail = payload[:index], payload[index + 1 :]
        flipped = bytes([payload[index] ^ 1 << self.rng.randrange(8)])
        nested = self.rng.choice([b"[", b"\x91"]) * 5000
        corruptions = [head, head + flipped + tail, head + self.rng.randbytes(8) + tail, head + nested + tail]
        return self.rng.choice(corruptions) if self.rng.random() < 0.2 else payload


async def send_fuzz_batches(worker, batch_indices, reply_counts):
    """Use a new dialogue per batch, since one huge turn number makes all later messages stale."""
    for batch_index in batch_indices:
        fuzzer = MessageFuzzer(f"{SEED} {batch_index}")
        query = fuzzer.rng.choice(["results=all&tags=1", "format=json&alternatives=2", "after=3"])
        async with wire.connect_peer(worker.url, f"{batch_index}?{query}", max_queue=None) as peer:
            for _ in range(BATCH_SIZE):
                await peer.socket.send(fuzzer.generate_payload())
            await peer.send_message("end")
            while (reply := await peer.receive_message()).get("seq") != BATCH_SIZE + 1:
                assert reply.get("code") != "internal", f"batch {batch_index}, message {reply['seq']}"
                reply_counts[reply.get("code", reply["type"])] += 1


async def measure_idle_memory(worker):
    await wire.wait_until(lambda: get_metric(worker, "dialogues") == 1)
    gc.collect()
    return tracemalloc.get_traced_memory()[0]


async def test_fuzzed_messages_cause_no_internal_error_hang_or_memory_growth(worker_factory, trains_model):
    worker, reply_counts = await worker_factory(rate=1e9, max_vacant=0), Counter()
    control_peer = await worker.peer_factory("bystander")
    half_batch_count = MESSAGE_COUNT // BATCH_SIZE // 2
    await send_fuzz_batches(worker, range(half_batch_count), reply_counts)
    tracemalloc.start()
    try:
        memory_before = await measure_idle_memory(worker)
        await send_fuzz_batches(worker, range(half_batch_count, 2 * half_batch_count), reply_counts)
        growth = await measure_idle_memory(worker) - memory_before
    finally:
        tracemalloc.stop()
    print(f"{dict(reply_counts)}, {growth:,} bytes of growth")
    assert growth < 2 * 2**20
    assert reply_counts.keys() >= {
        "result",
        "context_set",
        "bad_message",
        "bad_input",
        "bad_index",
        "stale_turn",
    }
    assert await control_peer.send_and_receive("final", 1, [TO_MADRID]) == to_wire_result(
        trains_model.parse(TO_MADRID), 1
    )
