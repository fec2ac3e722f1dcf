"""A script that trains crfsuite models: `crfsuite_process.py DIRECTORY SETTINGS_JSON`.

It reads `sequences.npz` in the directory, and writes `ALGORITHM.crfsuite` and `ALGORITHM.npz` for each
algorithm in the settings.

It runs in a separate process because crfsuite holds the GIL, and shuffles with C's `rand`, whose state is
reproducible only in a new process. It imports nothing from slu-stream, so that it starts quickly.
"""

import json
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pycrfsuite


def train_crfsuite_models(directory: Path, settings_by_algorithm: dict[str, dict[str, float]]) -> None:
    """Train and export one model for each algorithm, on the arrays that `run_crfsuite` saved."""
    arrays = np.load(directory / "sequences.npz")
    attribute_names = list(map(str, range(arrays["attributes"].max(initial=0) + 1)))
    attributes = [attribute_names[attribute_index] for attribute_index in arrays["attributes"].tolist()]
    attributes_by_word = [attributes[start:stop] for start, stop in pairwise(arrays["words"].tolist())]
    tags = list(map(str, arrays["tags"].tolist()))

    trainer = pycrfsuite.Trainer(verbose=False)
    for start, stop in pairwise(arrays["sentences"].tolist()):
        trainer.append(attributes_by_word[start:stop], tags[start:stop])
    for algorithm, settings in settings_by_algorithm.items():
        trainer.select(algorithm)
        trainer.set_params(settings)
        trainer.train(str(directory / f"{algorithm}.crfsuite"))
        _export_weights(directory / f"{algorithm}.crfsuite")


def _export_weights(model_path: Path) -> None:
    """Save the model's weights beside it, as two arrays of shape [weight_count, 3].

    The rows of `states` are (attribute, tag, weight), and those of `transitions` are (previous tag, tag,
    weight).
    """
    tagger = pycrfsuite.Tagger()
    tagger.open(str(model_path))
    model_info = tagger.info()
    states, transitions = (
        np.array([(int(source), int(tag), weight) for (source, tag), weight in table.items()]).reshape(-1, 3)
        for table in (model_info.state_features, model_info.transitions)
    )
    np.savez(model_path.with_suffix(".npz"), states=states, transitions=transitions)


if __name__ == "__main__":
    train_crfsuite_models(Path(sys.argv[1]), json.loads(sys.argv[2]))
