"""Training on a real GPU. Without one, `test_placement.py` checks what it can."""

import numpy as np
import pytest
import torch

import absa_core as absa
from absa_core import sample
from absa_core.common.outputs import Pooled
from absa_core.networks.primed import Judge
from absa_core.teaching.primed_teachers import judge_logits
from absa_core.teaching.primer import read_primer
from absa_core.text.sentences import split
from absa_core.topics.batched import BatchedPass
from tests import commands, synthetic
from tests.models import opinions, train_small
from tests.topics.test_kernel import embed, placed_rightly
from tests.training.test_supervised import accuracy

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="torch sees no GPU")


def test_the_embedding_learns_as_on_the_processor():
    (usual, curves), (other, losses) = embed(threads=1), embed(threads=1, sweep=BatchedPass("cuda"))
    assert placed_rightly(other) >= placed_rightly(usual) - 0.1
    assert losses["local_loss"][-1] == pytest.approx(curves["local_loss"][-1], rel=0.05)


def test_the_judge_says_what_it_says_in_float32_on_the_processor():
    domain = read_primer("en")[0]
    texts = domain.labels["sentence"].unique().to_pylist()[:12]
    corpus, asked = split(texts, whole=True), np.ones((len(texts), 2), bool)
    exact, quick = Judge.read("judge", "cpu"), Judge.read("judge", "cuda")
    quick.transformer.for_reading()
    first, second = (
        Pooled.of(judge_logits(it, texts, corpus, domain.aspects[:2], asked), corpus.sentences)
        for it in (exact, quick)
    )
    assert np.abs(first.presence - second.presence).mean() < 0.1


def test_paper_learns():
    model = train_small(device="cuda")
    assert model.manifest["device"] == "cuda"
    assert opinions(model, "The waiter was rude.") == [("service", "negative", "waiter")]


@pytest.mark.parametrize("recipe", ["best", "fast"])
def test_the_students_learn_and_the_callers_random_numbers_stay(recipe):
    before = torch.cuda.get_rng_state()
    reviews = absa.read_reviews(sample.REVIEWS)
    model = absa.train(reviews, sample.ASPECTS, recipe=recipe, threads=2, device="cuda")
    assert opinions(model, "The waiter was rude.") == [("service", "negative", "waiter")]
    assert torch.equal(before, torch.cuda.get_rng_state())


def test_the_target_model_learns_from_its_transformer(tmp_path):
    labelled = synthetic.write_labelled(tmp_path / "train.jsonl", 600, kind="targets")
    small = {"encode.encoder_words": 300, "target_teacher.transfer_tokens": 3000}
    assert accuracy(absa.train_targets(labelled, threads=1, device="cuda", settings=small)) > 0.9


def test_mlflow_has_the_card_and_each_stages_memory(server, tmp_path):
    synthetic.write_reviews(tmp_path / "reviews.csv", 1000)
    synthetic.write_aspects(tmp_path / "aspects.yaml")
    files = tmp_path / "reviews.csv", "--aspects", tmp_path / "aspects.yaml"
    result = commands.absa(tmp_path / "space", "train", *files, *commands.SMALL, "--device", "cuda")
    with commands.registry_of(tmp_path / "space") as registry:
        run = registry.store.client.get_run(result["mlflow_run"]).data
    assert run.tags["gpu"] == torch.cuda.get_device_name()
    assert run.metrics["embed.gpu_peak_mb"] > 0
