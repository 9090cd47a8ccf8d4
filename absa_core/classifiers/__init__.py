"""The CNNs, their distillation and their self-training."""
