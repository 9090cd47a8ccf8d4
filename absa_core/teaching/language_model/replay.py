"""True labels in place of a language model's answers: the most that such a teacher could give."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from absa_core.config import LanguageModelSettings
from absa_core.records import Aspect, LabelledText
from absa_core.teaching.language_model.answers import Answers, Opinion
from absa_core.teaching.language_model.prompt import Prompt
from absa_core.teaching.language_model.teacher import teach


def replayed(disputed: Sequence[LabelledText], aspects: Sequence[Aspect], count: int) -> pa.Table:
    """The teacher's table, had it answered the first `count` texts with their labels.

    Every answer is kept before the teacher starts, so it sends nothing. A span that the labels
    lack is left to the other teachers.
    """
    settings = LanguageModelSettings(model="true labels", sentences=count)
    prompt, names = Prompt(aspects, (), 0), {it.name.casefold(): it.name for it in aspects}
    with tempfile.TemporaryDirectory() as scratch:
        answers = Answers(Path(scratch) / "answers.sqlite")
        for item in disputed:
            opinions = [
                Opinion(
                    names[it.aspect.casefold()],
                    it.sentiment,
                    (it.start or 0, it.end) if it.end else None,
                    None,
                )
                for it in item.labels
                if it.aspect and it.sentiment
            ]
            answers.keep(prompt.key(settings.model, item.text), "", opinions)
        return teach({it.text: "" for it in disputed}, aspects, (), settings, answers).labels
