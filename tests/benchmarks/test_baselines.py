"""Every baseline learns the synthetic grammar, at a fraction of its real size."""

import numpy as np
import pytest
import torch

from absa_core.benchmarks.baselines import bert, neural, teachers
from absa_core.benchmarks.baselines.interface import every_choice, search
from absa_core.benchmarks.baselines.registry import FROM_SEEDS, FROM_TARGETS
from absa_core.benchmarks.baselines.seed_task import SeedTask
from absa_core.benchmarks.baselines.target_task import Examples, Target, TargetTask, parts_of
from absa_core.benchmarks.plan import SYSTEMS
from absa_core.text.sentences import split
from tests import synthetic

SMALL = {"steps": 400, "sweeps": 30, "clusters": 20, "topics": 10, "nouns": 25}
SMALL_NETWORK = {"hidden": 16, "rate": 0.02, "dropout": 0.0, "epochs": 4}


@pytest.fixture(scope="module")
def target_task():
    # One-hot vectors know nothing, so whatever a baseline scores it has learned from the labels.
    words = split([review["text"] for review in synthetic.reviews(200)]).words
    vectors = dict(zip(words, 5 * np.eye(len(words), dtype=np.float32), strict=True))
    train, dev = (Examples.of(synthetic.labelled(n, n, "targets").texts) for n in (600, 60))
    return TargetTask(train, dev, vectors, seed=0)


def first_choice(baseline, **changes):
    return every_choice(baseline.GRID)[0] | changes


def accuracy(predicted, gold):
    return np.mean([a == b for a, b in zip(predicted, gold, strict=True)])


def sentence_accuracy(classify, task):
    items = synthetic.labelled(200).texts
    gold = [getattr(item.labels[0], task) for item in items]
    return accuracy(classify([item.text for item in items]), gold)


def test_the_plan_and_the_registry_name_the_same_baselines():
    assert {system.name for system in SYSTEMS if not system.recipe} == {*FROM_SEEDS, *FROM_TARGETS}


@pytest.mark.parametrize(
    ("name", "task"),
    [(name, "aspect") for name in ("CosSim", "CAt", "ABAE", "W2VLDA")]
    + [(name, "sentiment") for name in ("CosSim", "W2VLDA")],
)
def test_learns_from_seed_words(corpus, name, task):
    baseline = FROM_SEEDS[name]
    classify = baseline.fit(SeedTask(task, *corpus, seed=0), first_choice(baseline, **SMALL))
    assert sentence_accuracy(classify, task) > 0.7
    assert len(classify(["", "qzxv", "!!!"])) == 3


def test_bert_learns_from_keyword_matches(corpus, tmp_path):
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *corpus[2].vocabulary.terms]
    BertTokenizer(vocab={word: at for at, word in enumerate(words)}).save_pretrained(tmp_path)
    torch.manual_seed(0)
    sizes = {"num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=len(words), hidden_size=32, **sizes)).save_pretrained(tmp_path)
    choice = first_choice(bert, model=str(tmp_path), rate=0.01, sentences=3000)
    classify = bert.fit(SeedTask("aspect", *corpus, seed=0), choice)
    assert sentence_accuracy(classify, "aspect") > 0.55


@pytest.mark.slow
@pytest.mark.parametrize("task", ["aspect", "sentiment"])
@pytest.mark.parametrize("centred", [False, True])
def test_pretrained_models_classify_directly(corpus, task, centred):
    classify = teachers.fit(
        SeedTask(task, *corpus, seed=0), first_choice(teachers, centred=centred)
    )
    assert sentence_accuracy(classify, task) > 0.75


@pytest.mark.parametrize("name", FROM_TARGETS)
def test_learns_from_labelled_targets(target_task, name):
    baseline = FROM_TARGETS[name]
    # MemNet applies one matrix at every hop, and diverges at the others' rate.
    pace = {"rate": 0.003, "epochs": 8} if name == "MemNet" else {}
    predict = baseline.fit(target_task, first_choice(baseline, **SMALL_NETWORK | pace))
    items = synthetic.labelled(150, 1, "targets").texts
    # The others hardly see where a target stands, so they are spared sentences with two.
    follows_target = name in ("SVM", "TD-LSTM", "RAM")
    test = Examples.of([item for item in items if follows_target or len(item.labels) == 1])
    predicted = predict(test.targets)
    assert accuracy(predicted, test.sentiments) > (0.85 if follows_target else 0.65)
    # Neither a target with no context nor the padding of a batch changes an answer.
    assert predict([Target("Pizza", 0, 5), *test.targets[:5]])[1:] == predicted[:5]


def test_offsets_count_from_the_nearer_end_of_the_target():
    batch = neural.Batch(parts_of([Target("the wine list is good", 4, 13)]), {}, None)
    assert (batch.offsets(5) * 5).tolist() == [[-1, 0, 0, 1, 2]]


def test_the_search_keeps_the_choice_that_is_best_on_dev(target_task):
    svm, dev = FROM_TARGETS["SVM"], target_task.dev
    choices = [{"window": 3, "cost": cost} for cost in (1e-6, 0.1, 1e-7)]
    best = search(svm, target_task, choices, dev.targets, lambda it: accuracy(it, dev.sentiments))
    assert best.choice == choices[1]
