"""What the two encoders make of each word. It is nearly all their work, and no seed changes it."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch

from absa_core.common.arrays import Floats
from absa_core.common.progress import Progress, no_progress
from absa_core.common.stage import Job
from absa_core.common.tensors import torch_threads
from absa_core.networks.checkpoints import Encoders
from absa_core.networks.primed import BiEncoder
from absa_core.storage.columns import read_columns, write_columns
from absa_core.teaching.primed_teachers import by_length
from absa_core.text.corpus import Corpus
from absa_core.text.rules import ANY_LANGUAGE, TextRules
from absa_core.text.sentences import split

_TEXTS, _TOKENS, _WORDS = "texts.parquet", "tokens.parquet", "words.parquet"


@dataclass(frozen=True, slots=True)
class States:
    """The texts are distinct and none is empty. `corpus` has a row for each.

    `primed` and `plain` have each encoder's state for each of its tokens, in float16. `alone` has
    the plain encoder's for each distinct word by itself.
    """

    texts: list[str]
    languages: list[str]
    corpus: Corpus
    primed: Floats
    plain: Floats
    alone: Floats

    @classmethod
    def of(
        cls,
        job: Job,
        texts: Iterable[str],
        languages: Iterable[str | None],
        encoders: Encoders,
        rules: TextRules,
    ) -> Self:
        language = dict(zip(texts, languages, strict=True))
        lengths = split(list(language), whole=True, rules=rules.version).sentences.lengths
        kept = [text for text, length in zip(language, lengths, strict=True) if length]
        corpus = split(kept, whole=True, rules=rules.version)
        primed, plain = readers(job, encoders)
        # Their layers are too narrow to keep several threads busy, so the two read side by side.
        workers = min(job.threads, 2)
        with torch_threads(job.threads // workers), ThreadPoolExecutor(1) as pool:
            reading = pool.submit(token_states, primed, corpus)
            if workers == 1:
                reading.result()
            unprimed = token_states(plain, corpus, job.progress), mean_states(plain, corpus.words)
        return cls(kept, [language[it] or "" for it in kept], corpus, reading.result(), *unprimed)

    def write(self, folder: Path) -> None:
        write_columns(folder / _TEXTS, text=self.texts, language=self.languages)
        write_columns(folder / _TOKENS, primed=self.primed, plain=self.plain)
        write_columns(folder / _WORDS, alone=self.alone)

    @classmethod
    def read(cls, folder: Path, rules: TextRules) -> Self:
        texts, languages = (it.tolist() for it in read_columns(folder / _TEXTS).values())
        states = read_columns(folder / _TOKENS) | read_columns(folder / _WORDS)
        return cls(texts, languages, split(texts, whole=True, rules=rules.version), **states)


def readers(job: Job, encoders: Encoders) -> tuple[BiEncoder, BiEncoder]:
    """The primed encoder and the plain one."""
    with torch_threads(job.threads):
        primed = BiEncoder.read(str(encoders.primed.file), job.device, str(encoders.primed.base))
        plain = BiEncoder.unprimed(str(encoders.plain), job.device)
        for network in (primed, plain):
            network.transformer.for_reading()
    return primed, plain


@torch.inference_mode()
def token_states(network: BiEncoder, corpus: Corpus, progress: Progress = no_progress) -> Floats:
    found = np.zeros((len(corpus.starts), network.transformer.width), np.float16)
    filled = np.flatnonzero(corpus.sentences.lengths)
    batches = by_length(corpus.sentences.lengths[filled], network.log_scales.device.type)
    for done, rows in enumerate(batches, 1):
        states = network.states(corpus.take(filled[rows]).compact())
        found[corpus.sentences.positions(filled[rows])] = states.half().cpu().numpy()
        progress(done / len(batches))
    return found


def mean_states(network: BiEncoder, texts: Sequence[str]) -> Floats:
    """The mean state of each text's words, or zeros if it has none."""
    corpus = split(texts, whole=True, rules=ANY_LANGUAGE)
    sums = corpus.sentences.reduce(np.add, token_states(network, corpus).astype(np.float32))
    return np.asarray(sums / corpus.sentences.lengths.clip(min=1)[:, None], np.float32)
