import numpy as np
import pytest
from scipy.special import expit, logit

from absa_core.common.outputs import Pooled
from absa_core.config import CombineSettings, TeacherSettings
from absa_core.errors import InputError
from absa_core.records import Label, LabelledSet, LabelledText
from absa_core.teaching.adaptation import adapted
from absa_core.teaching.anchors import anchored
from absa_core.teaching.combination import overruled, restated, weighted
from absa_core.teaching.labelled import as_table
from absa_core.teaching.shortlist import asked_about, balanced, repeated
from absa_core.teaching.supervision import supervision
from absa_core.teaching.table import UNLISTED, label_table, opinion_row
from absa_core.teaching.views import View
from absa_core.text.rules import RICH_ENGLISH
from absa_core.text.sentences import split

ASPECTS, TEXT = ["food", "speed"], "The fries came late"
FRIES, LATE = (4, 9), (15, 19)
JUDGE = label_table(
    [
        opinion_row(TEXT, "food", "negative", FRIES, LATE, 0.6),
        opinion_row(TEXT, UNLISTED, "negative", (0, 0), LATE, 0.9),
    ]
)


def brief(table):
    rows = table.to_pylist()
    return [
        (it["aspect"], round(it["confidence"], 2), it["target_end"], it["opinion_end"])
        for it in rows
    ]


def labels(*given):
    return as_table(LabelledSet("opinions", (LabelledText(TEXT, given),)), ASPECTS)


def test_logits_add_up_and_an_aspect_that_the_lead_missed_gets_a_row():
    encoder = label_table([opinion_row(TEXT, "speed", "negative", confidence=0.99)])
    settings = CombineSettings(
        judge=1, encoder=1, nearness=2, topics=1, bias=0.2, shift=0.3, sharpness=2
    )
    views = (View.of(it, [TEXT], ASPECTS) for it in (JUDGE, encoder))
    logits = weighted(*views, np.array([[0.25, 0.0]]), np.array([[1.5, 0.0]]), settings)
    food = round(expit(2 * (logit(0.6) + logit(0.01) + 2 + 0.5)), 2)
    assert brief(restated(JUDGE, [TEXT], ASPECTS, logits)) == [
        ("food", food, 9, 19),
        (UNLISTED, 0.9, 0, 19),
        ("speed", round(expit(1), 2), 0, 0),
    ]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([Label("Food", "positive")], [("food", 1, 9, 19), (UNLISTED, 0.9, 0, 19)]),
        ([Label("speed", "negative")], [("speed", 1, None, None), (UNLISTED, 0.9, 0, 19)]),
        ([], [(UNLISTED, 0.9, 0, 19)]),
        ([Label(None, "positive", *FRIES)], [("food", 0.6, 9, 19), (UNLISTED, 0.9, 0, 19)]),
    ],
)
def test_a_label_overrules_the_teachers_and_keeps_what_it_does_not_say(given, expected):
    table = overruled(JUDGE, labels(*given))
    assert brief(table) == expected
    assert table["positive"][0].as_py() == any(it.sentiment == "positive" for it in given)


def test_a_label_of_an_unknown_aspect_is_refused():
    with pytest.raises(InputError, match=r"'parking'.*food, speed"):
        labels(Label("parking", "negative"))


def test_corrections_mend_their_kind_and_leave_other_kinds():
    random = np.random.default_rng(0)
    kinds, texts = np.arange(200) % 2, [str(it) for it in range(200)]
    vectors = np.eye(16)[kinds] + random.normal(scale=0.1, size=(200, 16))
    believed = Pooled(np.tile([1.0, -3, 3], (200, 1)), np.zeros((200, 3, 3)))
    told = label_table(opinion_row(texts[it], ASPECTS[kinds[it]], "neutral") for it in range(20))
    truth = View.of(told, texts, ASPECTS)
    mended = adapted(believed, np.zeros((200, 2, 3)), vectors, truth, CombineSettings())
    assert (mended.presence[20:, :2].argmax(1) == kinds[20:]).all()
    assert (mended.sentiments[20:, 0].argmax(1) == 2).all()


def test_labels_that_bear_the_teachers_out_move_no_aspect():
    # The teachers give the first aspect a chance of a quarter, and the second of three quarters.
    settings, texts = CombineSettings(), [str(it) for it in range(200)]
    plain = np.log([1 / 3, 3, 9])
    presence = np.tile(settings.sharpness * (plain + settings.shift), (200, 1))
    told = label_table(opinion_row(it, ASPECTS[int(it) % 4 > 0], "positive") for it in texts)
    believed, truth = Pooled(presence, np.zeros((200, 3, 3))), View.of(told, texts, ASPECTS)
    kept = adapted(believed, np.zeros((200, 2, 3)), np.ones((200, 16)), truth, settings)
    assert kept.presence == pytest.approx(presence, abs=1e-3)


def test_the_shortlist_favours_a_rare_aspect():
    presence = np.eye(2)[(np.arange(2000) < 40).astype(int)] * 0.99
    assert (balanced(presence, 200, 0.75) < 40).sum() > 20


def test_a_student_sees_rare_aspects_and_judged_sentences_more_often():
    presence = np.eye(2)[(np.arange(100) < 10).astype(int)]
    even = np.bincount(repeated(presence, np.ones(100), 180, 1))
    assert even.tolist() == [9] * 10 + [1] * 90
    by_worth = np.bincount(repeated(presence, 1.0 + np.arange(100) % 2, 150, 0))
    assert by_worth.tolist() == [1, 2] * 50


@pytest.mark.parametrize(
    ("word", "confidence", "spans"),
    [(1, 0.2, (9, 19)), (3, 0.2, (0, 19)), (2, 0.9, (14, 0)), (2, 0.2, (0, 0)), (-1, 0.9, (0, 0))],
)
def test_an_opinion_with_no_target_is_tied_to_its_nearest_word(word, confidence, spans):
    speed = opinion_row(TEXT, "speed", "negative", (0, 0), (0, 0), confidence)
    table = label_table([*JUDGE.to_pylist(), speed])
    corpus = split([TEXT], whole=True, rules=RICH_ENGLISH)
    found = anchored(table, [TEXT], corpus, ASPECTS, np.array([[0, word]]))
    assert brief(found) == [*brief(JUDGE), ("speed", confidence, *spans)]


def test_two_sentences_joined_hold_the_opinions_of_both():
    rows = [
        opinion_row("Great fries!", "food", "positive", (6, 11), (0, 5)),
        opinion_row("So slow.", "speed", "negative", (0, 0), (3, 7)),
        opinion_row("Cold.", "food", "negative", (0, 0), (0, 4)),
    ]
    both = supervision(label_table(rows), ASPECTS).paired(["but"])
    words = [both.corpus.words[it] for it in both.corpus.sentences.values]
    assert " ".join(words) == "great fries but so slow . cold ."
    assert both.corpus.sentences.lengths.tolist() == [6, 2]
    assert both.presence.tolist() == [[1, 1, 1], [1, 0, 1]]
    assert both.sentiments[0].tolist() == [[1, 0, 0], [0, 1, 0], [0.5, 0.5, 0]]


def test_the_judge_is_asked_about_the_likeliest_aspects():
    presence = np.array([[0.001, 0.002, 0, 0], [0.5, 0.3, 0.4, 0.6]])
    asked = asked_about(presence, TeacherSettings(min_asked=0.02, max_asked=3))
    assert asked.tolist() == [[False, True, False, False], [True, False, True, True]]
