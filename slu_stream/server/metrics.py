"""A worker's Prometheus metrics. No label value comes from a client."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_LATENCY_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.5, 2.5)


class Metrics:
    """The registry is private, so that a process can run several workers beside its own metrics."""

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.connections = Gauge("slu_connections", "Open connections.", registry=registry)
        self.dialogues = Gauge("slu_dialogues", "Dialogues in memory.", registry=registry)
        self.final_seconds = Histogram(
            "slu_final_seconds",
            "From reading a final to writing its result.",
            buckets=_LATENCY_BUCKETS,
            registry=registry,
        )
        self.messages = self._create_counter("messages", "Messages received.")
        self.dropped_partials = self._create_counter("dropped_partials", "Partials dropped for newer ones.")
        self.finals = self._create_counter("finals", "Turns that ended with a final.", "reason")
        self.errors = self._create_counter("errors", "Messages refused.", "code")
        self.refused_requests = self._create_counter("refused_requests", "HTTP requests refused.", "status")
        self.stalled_readers = self._create_counter("stalled_readers", "Connections cut off for not reading.")
        self.reloads = self._create_counter("reloads", "Model files read again.", "outcome")
        self.rasa_parses = self._create_counter("rasa_parses", "Texts parsed for Rasa.")
        self.nats_finals = self._create_counter("nats_finals", "Finals meant for JetStream.", "outcome")

    def _create_counter(self, name: str, description: str, *label_names: str) -> Counter:
        return Counter(f"slu_{name}", description, label_names, registry=self.registry)
