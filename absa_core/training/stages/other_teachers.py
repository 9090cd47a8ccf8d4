"""Stages: teachers that the user brings. Each leaves a label table for `combine`."""

from pathlib import Path

from absa_core.common.stage import Job, Report, Runner
from absa_core.config import LanguageModelSettings, Settings
from absa_core.errors import InputError
from absa_core.records import Seeds
from absa_core.teaching.language_model.answers import Answers
from absa_core.training.stages.judge import JUDGED_FILE
from absa_core.training.stages.sample import SENTENCES_FILE

OWN_FILE, ANSWERED_FILE = "own-labels.parquet", "language-model-labels.parquet"


def check_own_table(table: Path | None, seeds: Seeds, settings: Settings) -> None:
    if table:
        from absa_core.teaching.own_table import read_label_table

        if not settings.teachers.encoder:
            raise InputError(
                f"The recipe {settings.recipe!r} takes no teacher's table. Use `best` or `fast`."
            )
        read_label_table(table, seeds.aspects)


def own_table(job: Job, table: Path, seeds: Seeds) -> Report:
    """Read the label table that the user filled with another tool."""
    import pyarrow.parquet as pq

    from absa_core.teaching.own_table import read_label_table

    labels = read_label_table(table, seeds.aspects)
    pq.write_table(labels, job.out / OWN_FILE)
    return Report({"sentences": len(labels["sentence"].unique())})


def ask_language_model(
    run: Runner,
    sample: Path,
    shortlist: Path,
    judged: Path,
    labels: Path | None,
    seeds: Seeds,
    settings: LanguageModelSettings,
    answers: Path,
) -> Path:
    """Run the stage `language_model`, and return its table."""
    # The count is in the cache key, so a run that left sentences unanswered is taken up again.
    kept = str(answers), Answers(answers).count()
    return (
        run(language_model, sample, shortlist, judged, labels, seeds, settings, kept)
        / ANSWERED_FILE
    )


def language_model(
    job: Job,
    sample: Path,
    shortlist: Path,
    judged: Path,
    labels: Path | None,
    seeds: Seeds,
    settings: LanguageModelSettings,
    kept: tuple[str, int],
) -> Report:
    """A language model reads the sentences on which the other teachers disagree most."""
    import pyarrow.parquet as pq

    from absa_core.readers.labels.labelled import read_labelled
    from absa_core.teaching.disputes import most_disputed
    from absa_core.teaching.encoded import Encoded
    from absa_core.teaching.language_model.teacher import teach

    drawn = pq.read_table(sample / SENTENCES_FILE).to_pydict()
    review_ids = dict(zip(drawn["text"], drawn["review_id"], strict=True))
    verdicts = pq.read_table(judged / JUDGED_FILE)
    disputed = most_disputed(Encoded.read(shortlist), verdicts, list(seeds.aspects))
    taught = teach(
        {text: review_ids[text] for text in disputed},
        seeds.described(),
        read_labelled(labels, part="teach").texts if labels else (),
        settings,
        Answers(Path(kept[0])),
        job.progress,
    )
    pq.write_table(taught.labels, job.out / ANSWERED_FILE)
    return Report(taught.counts, warnings=taught.warnings)
