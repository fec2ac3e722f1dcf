"""Training of the CRF decoder. The terms and the shape notation are those of `slu_stream.decoders.crf`."""
