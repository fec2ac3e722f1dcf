"""Trains the benchmarked models on first use, and caches them in a directory."""

from pathlib import Path
from typing import NamedTuple

import slu_stream
from benchmarks.common import TRAINING_FILE, get_data_path, report_progress
from benchmarks.speed.processes import CLI_PATH, measure_process


def _get_training_arguments(name: str) -> list[str | Path]:
    if name in ("crf", "concepts"):
        return [get_data_path(TRAINING_FILE), "--decoder", name]
    return [get_data_path(f"{name}/train.jsonl"), "--domain", get_data_path(f"{name}/domain.yaml")]


class ModelCache(NamedTuple):
    """Model files by name. `crf` and `concepts` are trained on MASSIVE en; `dstc2` and `catslu` on those
    corpora.
    """

    directory: Path

    def ensure_model_file(self, name: str, *training_arguments: str | Path) -> Path:
        """Return the path of the model `name`, training it if the file is missing.

        Training runs in a subprocess, so that it does not affect the caller's caches and memory.
        """
        path = self.directory / f"{name}.slu"
        if not path.exists():
            report_progress(f"Training {name}")
            self.directory.mkdir(parents=True, exist_ok=True)
            usage = measure_process(
                CLI_PATH, "train", *(training_arguments or _get_training_arguments(name)), "-o", path
            )
            report_progress(f"Training took {usage.seconds:.0f} s and {usage.peak_megabytes:,.0f} MB")
        return path

    def load_model(self, name: str) -> slu_stream.Model:
        return slu_stream.Model.load(self.ensure_model_file(name))
