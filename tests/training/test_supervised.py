import numpy as np
import pytest

import absa_core as absa
from absa_core.evaluation.scoring import score_targets
from absa_core.teaching.remix import remixed
from absa_core.text.sentences import split
from absa_core.text.spans import Spans
from tests import synthetic
from tests.models import SMALL, texts


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("targets")
    return synthetic.write_labelled(folder / "train.jsonl", 600, kind="targets")


def accuracy(model):
    unseen = synthetic.labelled(300, seed=1, kind="targets")
    return score_targets(model.predict, unseen).metrics["sentiment_accuracy"]


def test_without_vectors_it_learns_on_the_corpuss_own(labelled):
    model = absa.train_targets(
        labelled, recipe="paper", unlabelled=texts(), threads=1, settings=SMALL
    )
    assert accuracy(model) > 0.8
    assert model.predict([], [], []) == []
    with pytest.raises(absa.InputError, match="Target 0 runs from 4 to 99"):
        model.predict(["The soup"], [4], [99])


@pytest.mark.parametrize("unlabelled", [texts(200), None], ids=["reviews", "remixed"])
def test_a_fine_tuned_transformer_teaches_the_student(labelled, unlabelled):
    small = {
        "encode.encoder_words": 300,
        "target_teacher.trained_layers": 2,
        "target_teacher.transfer_tokens": 3000,
        "target_distillation.epochs": 4,
    }
    model = absa.train_targets(labelled, unlabelled=unlabelled, threads=1, settings=small)
    assert accuracy(model) > 0.9


def test_remixed_targets_stay_whole_and_take_no_word_from_a_held_out_text():
    given = ["the wine list was long", "we hated the soup"] * 20 + ["secret heldout words"]
    corpus = split(given, whole=True)
    spans = Spans.at_offsets(corpus, np.arange(40), [4, 13] * 20, [13, 17] * 20)
    text, found = remixed(corpus, spans, 500, np.random.default_rng(0))
    words = np.array(text.words)[text.sentences.values]
    targets = {" ".join(words[a:b]) for a, b in zip(found.starts, found.ends, strict=True)}
    assert targets == {"wine list", "soup"}
    assert 490 < len(words) <= 500
    assert set(words) == {*given[0].split(), *given[1].split()}
    assert (text.sentences.owners[found.starts] == found.sentences).all()


def test_a_file_without_targets_is_refused(tmp_path):
    with pytest.raises(absa.InputError, match="labels no target"):
        absa.train_targets(synthetic.write_labelled(tmp_path / "s.jsonl", 20), recipe="paper")
