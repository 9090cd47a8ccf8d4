"""A large language model as a teacher, through an OpenAI-compatible endpoint.

Only training uses this package, and only when `language_model.url` is set.
"""
