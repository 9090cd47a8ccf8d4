"""What all the torch networks share: a convolution over words, and the training loop."""
