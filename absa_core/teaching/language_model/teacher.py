"""Sentences and aspects in, a label table out."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass

import pyarrow as pa

from absa_core.common.progress import Progress, no_progress
from absa_core.config import LanguageModelSettings
from absa_core.errors import InputError
from absa_core.records import Aspect, LabelledText
from absa_core.teaching.language_model.address import is_local
from absa_core.teaching.language_model.answers import Answers, Opinion
from absa_core.teaching.language_model.prompt import MAX_SENTENCE_CHARS, Prompt
from absa_core.teaching.table import UNLISTED, label_table, opinion_row

ATTEMPTS = 2
"""At an answer that does not fit the schema."""
MAX_FAILURES_IN_A_ROW = 10


@dataclass(frozen=True, slots=True)
class Taught:
    """`counts` and `warnings` are the same whether an answer was kept or new."""

    labels: pa.Table
    counts: dict[str, float]
    warnings: list[str]


def teach(
    sentences: Mapping[str, str],
    aspects: Sequence[Aspect],
    labels: Sequence[LabelledText],
    settings: LanguageModelSettings,
    answers: Answers,
    progress: Progress = no_progress,
) -> Taught:
    """`sentences`, the most disputed first, map to the ids of their reviews.

    Those with a kept answer go before all others, so that training again costs nothing, even
    though the other teachers then dispute other sentences.
    """
    prompt, labelled = Prompt(aspects, labels, settings.examples), {it.text for it in labels}
    keys = {
        text: prompt.key(settings.model, text)
        for text in sentences
        if len(text) <= MAX_SENTENCE_CHARS and text not in labelled
    }
    known = answers.read(set(keys.values()))
    chosen = sorted(keys, key=lambda text: keys[text] not in known)[: settings.sentences]
    failures: Counter[str] = Counter()
    if new := {text: sentences[text] for text in chosen if keys[text] not in known}:
        _announce(len(new), len(chosen) - len(new), len(prompt.checked), settings)
        failures = _ask(new, prompt, settings, answers, progress)
        known = answers.read(set(keys.values()))

    said = {text: known[keys[text]] for text in sorted(chosen) if keys[text] in known}
    rows = [
        *(
            opinion_row(text, it.aspect, it.sentiment, it.target, it.words)
            for text, opinions in said.items()
            for it in opinions
        ),
        *(opinion_row(text, UNLISTED, None, confidence=0) for text, it in said.items() if not it),
    ]
    if failures and not said:
        raise InputError(f"{settings.url} labelled no sentence. {_listed(failures)}")
    counts = {
        "answered": len(said),
        "unanswered": len(chosen) - len(said),
        "dropped_spans": sum(map(_dropped_spans, said.values())),
    }
    doubts = []
    if failures:
        doubts.append(
            f"The language model labelled {len(said):,} of {len(chosen):,} sentences. The other "
            f"teachers label the rest. {_listed(failures)}"
        )
    spans = 2 * sum(map(len, said.values()))
    if counts["dropped_spans"] > spans / 2:
        doubts.append(
            f"{counts['dropped_spans']:,} of the language model's {spans:,} quotes are not in "
            "their sentences, so its labels may be no better, and they overrule the other "
            "teachers. Measure the model with `absa audit`, or use a larger language model."
        )
    return Taught(label_table(rows), dict(counts), doubts)


def _announce(new: int, kept: int, examples: int, settings: LanguageModelSettings) -> None:
    where = "go to" if is_local(settings.url) else "leave this machine for"
    warnings.warn(
        f"{new:,} sentences, and {examples} of your labelled ones, will {where} {settings.url}, "
        f"with e-mail addresses and phone numbers masked. The budget is {settings.max_tokens:,} "
        f"tokens. {kept:,} more sentences were answered before.",
        stacklevel=3,
    )


def _ask(
    sentences: Mapping[str, str],
    prompt: Prompt,
    settings: LanguageModelSettings,
    answers: Answers,
    progress: Progress,
) -> Counter[str]:
    """Keep each answer as it comes. Return why the other sentences have none."""
    from absa_core.teaching.language_model.endpoint import BudgetSpentError, Endpoint, NoAnswerError

    over_budget = "language_model.max_tokens was spent"

    def failure_of(text: str) -> str | None:
        for _ in range(ATTEMPTS):
            try:
                reply = endpoint.ask(prompt.messages(text), prompt.schema)
            except NoAnswerError as error:
                return str(error)
            except BudgetSpentError:
                return over_budget
            try:
                opinions = prompt.read(reply, text)
            except ValueError:
                continue
            answers.keep(prompt.key(settings.model, text), sentences[text], opinions)
            return None
        return "the answer did not fit the JSON schema"

    failures: Counter[str] = Counter()
    streak: Counter[str] = Counter()
    with closing(Endpoint(settings)) as endpoint, ExitStack() as stack:
        pool = ThreadPoolExecutor(settings.parallel)
        # After an error or Ctrl-C, no further request may start.
        stack.callback(pool.shutdown, cancel_futures=True)
        for done, failure in enumerate(pool.map(failure_of, sentences), 1):
            progress(done / len(sentences))
            failures.update([failure] if failure else [])
            if failure is None:
                streak.clear()
            elif failure != over_budget:
                streak[failure] += 1
            if streak.total() == MAX_FAILURES_IN_A_ROW:
                raise InputError(
                    f"{settings.url} gave no usable answer to {streak.total()} sentences in a row. "
                    f"{_listed(streak)} Mend that and train again: the answers so far are kept."
                )
    return failures


def _dropped_spans(opinions: Sequence[Opinion]) -> int:
    return sum((it.target is None) + (it.words is None) for it in opinions)


def _listed(failures: Counter[str]) -> str:
    return " ".join(f"For {count:,}, {why}." for why, count in failures.most_common(4))
