import numpy as np

from absa_core.config import TeacherSettings
from absa_core.teaching.shortlist import balanced, for_judge

PRAISE, TORN = [1, 0, 0], [0.5, 0.5, 0]


def chosen(rows, count):
    presence, sentiments, lengths = map(np.array, zip(*rows, strict=True))
    settings = TeacherSettings(sentences=count, drawn_share=0)
    return for_judge(presence[:, None], sentiments[:, None], lengths, settings).tolist()


def test_the_judge_reads_where_an_aspect_or_its_sentiment_is_in_doubt():
    rows = [(0.99, PRAISE, 8), (0.5, PRAISE, 8), (0.01, TORN, 8), (0.99, TORN, 8)]
    assert chosen(rows, 2) == [1, 3]
    assert chosen(rows, 10) == [0, 1, 2, 3]


def test_of_equal_doubts_the_judge_reads_the_shorter_sentence():
    assert chosen([(0.5, PRAISE, 40), (0.5, PRAISE, 5)], 1) == [1]


def test_the_judge_also_reads_a_sample_of_which_the_encoders_are_sure():
    presence = np.repeat([[0.99], [0.5]], 100, axis=0)
    sentiments, lengths = np.tile(PRAISE, (200, 1, 1)), np.full(200, 8)
    settings = TeacherSettings(sentences=40, drawn_share=0.5)
    rows = for_judge(presence, sentiments, lengths, settings)
    assert len(rows) == 40
    assert set(balanced(presence, 20, settings.balance)) <= set(rows)
    assert 0 < (rows < 100).sum() <= 20
