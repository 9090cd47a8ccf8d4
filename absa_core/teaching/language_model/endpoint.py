"""Requests to the endpoint, within a budget of tokens."""

import os
import threading
from collections.abc import Mapping, Sequence
from typing import Any

import openai

from absa_core.config import LanguageModelSettings
from absa_core.errors import InputError
from absa_core.teaching.language_model.address import KEY_VARIABLE, is_local

BYTES_PER_TOKEN = 3
"""A cautious guess, until the endpoint says what a request took."""


class NoAnswerError(Exception):
    """The message says what went wrong, and holds no key."""


class BudgetSpentError(Exception):
    pass


class Endpoint:
    """Threads may share it. The client retries rate limits, time-outs and faults of the server."""

    def __init__(self, settings: LanguageModelSettings) -> None:
        self.spent = 0
        self._settings = settings
        self._lock = threading.Lock()
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{KEY_VARIABLE} holds a character that no key has. Set it again.")
        self._client = openai.OpenAI(
            base_url=settings.url,
            api_key=self._key or "none",
            organization="",
            project="",
            timeout=settings.timeout_seconds,
            max_retries=settings.retries,
            # Reviews go to the address that was given: not to where it points, nor, if it is
            # this machine's, through a proxy.
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, trust_env=not is_local(settings.url)
            ),
        )

    def close(self) -> None:
        self._client.close()

    def ask(self, messages: Sequence[Any], schema: Mapping[str, Any]) -> str:
        settings = self._settings
        most = tokens_in(messages) + settings.max_answer_tokens
        with self._lock:
            if self.spent + most > settings.max_tokens:
                raise BudgetSpentError
            self.spent += most
        try:
            reply = self._client.chat.completions.create(
                model=settings.model,
                messages=messages,
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "opinions", "strict": True, "schema": dict(schema)},
                },
                temperature=settings.temperature,
                max_completion_tokens=settings.max_answer_tokens,
            )
            used = int(reply.usage.total_tokens or most) if reply.usage else most
            answer, ending = reply.choices[0].message.content, reply.choices[0].finish_reason
            if not isinstance(answer, str | None):
                raise TypeError
        except openai.APIError as error:
            failure = self._explained(error)
        except (ValueError, AttributeError, LookupError, TypeError):
            failure = NoAnswerError("the reply was no chat completion")
        else:
            with self._lock:
                self.spent += used - most
            if ending == "length":
                raise NoAnswerError("the answer was cut off at language_model.max_answer_tokens")
            return answer or ""
        # Outside the handler, or a traceback would show a reply that may quote the key.
        raise failure

    def _explained(self, error: openai.APIError) -> Exception:
        if isinstance(error, openai.APITimeoutError):
            return NoAnswerError("no answer came within language_model.timeout_seconds")
        if not isinstance(error, openai.APIStatusError):
            return NoAnswerError("the connection failed")
        where, status = self._settings.url, error.status_code
        if status in (401, 403):
            return InputError(f"{where} refused access ({status}). Put its key in {KEY_VARIABLE}.")
        if status == 404 or status < 400:
            return InputError(
                f"{where} does not serve {self._settings.model!r} ({status}). Check "
                "language_model.model, and language_model.url, which mostly ends in /v1."
            )
        words = error.body.get("message") if isinstance(error.body, dict) else error.body
        said = str(words).replace(self._key, "***") if self._key else str(words)
        return NoAnswerError(f"status {status}: {' '.join(said.split())[:200]}")


def tokens_in(messages: Sequence[Mapping[str, str]]) -> int:
    return sum(len(it["content"].encode()) for it in messages) // BYTES_PER_TOKEN
