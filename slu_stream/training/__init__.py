"""Training: from a `Domain` to a `Model`.

`dataset` labels the examples and adds synthetic ones from `augmentation`. `fit` runs the decoder's trainer
(`crf` or `concepts`) on that set, and then learns the schema, cues, template groups and stability model.
"""
