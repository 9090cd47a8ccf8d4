"""The one error that callers need to catch."""


class InputError(ValueError):
    """A mistake in what the caller gave. The message names the value and the remedy."""
