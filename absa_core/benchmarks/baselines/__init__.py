"""The systems that the two papers compare with, each written from its published description."""
