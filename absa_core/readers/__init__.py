"""Readers for review exports, aspects.yaml, labelled sets and word vectors."""
