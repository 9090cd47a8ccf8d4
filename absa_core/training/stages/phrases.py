"""Stage: the corpus's phrases."""

from pathlib import Path

from absa_core.common.stage import Job, Report
from absa_core.config import PhraseSettings


def phrases(job: Job, corpus: Path, settings: PhraseSettings) -> Report:
    from absa_core.storage.columns import write_columns
    from absa_core.text.corpus import Corpus
    from absa_core.text.phrases import mine_phrases

    found = mine_phrases(Corpus.read(corpus), settings)
    write_columns(job.out / "phrases.parquet", phrase=found)
    return Report({"phrases": len(found)})
