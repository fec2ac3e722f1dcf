"""Test helper that overrides the concept decoder's beam."""

from msgspec.structs import replace

from slu_stream import Model

UNPRUNED_BEAM = 1e9


def replace_beam(model, beam):
    """Return a copy of `model` whose concept decoder has the given `beam`, in nats."""
    return Model(replace(model.data, decoder=replace(model.data.decoder, beam=beam)))
