"""Word vectors from a pretrained sentence encoder, which is needed only in training."""
