"""Stage: the co-attention network learns each target's sentiment."""

from pathlib import Path

from absa_core.common.stage import Job, Report
from absa_core.config import AttentionSettings, Schedule


def co_attention(
    job: Job,
    corpus: Path,
    pseudo_labels: Path,
    cnns: Path,
    tagger: Path,
    labelled: Path | None,
    settings: AttentionSettings,
    weak_schedule: Schedule,
    fine_schedule: Schedule,
    *,
    seed: int,
) -> Report:
    from dataclasses import replace

    import torch

    from absa_core.common.arrays import Ragged
    from absa_core.common.soft_labels import SoftLabels
    from absa_core.networks.cnn import SentenceCNN
    from absa_core.networks.tagger import Tagger
    from absa_core.readers.labels.labelled import read_labelled
    from absa_core.teaching.labelled_targets import LabelledTargets
    from absa_core.teaching.lexicon import Lexicon
    from absa_core.teaching.target_examples import TargetExamples
    from absa_core.teaching.templates import fill_templates
    from absa_core.teaching.weak_sentiments import weak_examples
    from absa_core.text.corpus import Corpus
    from absa_core.text.rules import TextRules
    from absa_core.text.spans import runs
    from absa_core.text.word_vectors import read_vectors
    from absa_core.training.coattention import fit, hold_out, new_network
    from absa_core.training.loop import seeded

    vocabulary, array = read_vectors(pseudo_labels)
    vectors, reach = torch.from_numpy(array).to(job.device), settings.context_words
    cnn = SentenceCNN.read(cnns / "sentiment.safetensors", job.device)

    def judge(words: Ragged) -> SoftLabels:
        return cnn.predict(vectors, vocabulary.merge(words))

    with seeded(seed, job.threads) as random:
        words = vocabulary.words(
            Corpus.read(corpus).sample(weak_schedule.max_epoch_examples, random)
        )
        tags = Tagger.read(tagger / "tagger.safetensors", job.device).predict(vectors, words)
        # The likeliest word stands in where nothing passes for a target.
        spans = runs(words, tags.presence >= min(0.5, tags.presence.max()))
        weak = weak_examples(words, spans, vocabulary, judge, reach, random)
        lexicon = Lexicon.read(pseudo_labels / "lexicon.parquet")
        weak = TargetExamples.join(
            weak, TargetExamples(*fill_templates(len(weak) // 20, vocabulary, lexicon, random))
        )
        network = new_network(vectors.shape[1], settings).to(job.device)
        # Focal loss and L2 would flatten the soft labels, and so the scores that users see.
        plain = replace(settings, focus=0, l2=0)
        losses = fit(network, vectors, weak, None, plain, weak_schedule, random, job.progress)
        curves = {"loss": losses["loss"]}
        if labelled:
            given, rules = read_labelled(labelled, part="teach"), TextRules.read(corpus)
            own = LabelledTargets.of(given, labelled.name, rules.version)
            examples = own.examples(vocabulary, reach)
            train, dev = (examples.take(rows) for rows in hold_out(own.spans.sentences, random))
            tuned = fit(network, vectors, train, dev, settings, fine_schedule, random)
            curves |= {f"fine_tuning_{name}": curve for name, curve in tuned.items()}
    network.write(job.out / "co-attention.safetensors")
    return Report({"weak_targets": len(weak)}, curves)
