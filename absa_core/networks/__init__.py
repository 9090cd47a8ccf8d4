"""The torch networks: the sentence CNN, the tagger and the co-attention network."""
