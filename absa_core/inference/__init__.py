"""A trained model, and the decoding of its outputs into opinions. Nothing here trains."""
