import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa_core.common.arrays import Ragged
from absa_core.config import PhraseSettings
from absa_core.text.phrases import mine_phrases
from absa_core.text.sentences import MAX_SENTENCE_TOKENS, split
from absa_core.text.tokens import tokenize, words_of
from absa_core.text.vocabulary import Vocabulary
from tests.models import texts


def sentences(text):
    return [text[start:end] for start, end in zip(*split([text]).spans(), strict=True)]


@pytest.mark.parametrize(
    "expected",
    [
        ["The pizza was great.", "The waiter was rude."],
        ["We booked on example.com today."],
        ["Dish no. 12 cost $14.50 and was delicious."],
        ["The wine was $9.99.", "The staff were kind."],
        ["We waited approx. ten minutes."],
        ["Really?!", "never again"],
    ],
)
@pytest.mark.parametrize("gap", ["", " ", "  \t", "\r\n", "<br />"])
def test_sentences_end_where_a_reader_ends_them(expected, gap):
    assert sentences(gap.join(expected)) == expected


@pytest.mark.parametrize("typed", ["was not", "wasn't", "wasn’t", "wasnt", "WASN&#39;T"])
def test_a_negation_is_kept_however_it_is_typed(typed):
    assert words_of(f"It {typed} <b>good</b>") == ("it", "was", "not", "good")


def test_a_sentence_without_end_is_cut_and_loses_no_word():
    text = "and then we walked on, " * 300
    corpus = split([text])
    assert corpus.sentences.lengths.max() <= MAX_SENTENCE_TOKENS
    assert len(corpus.starts) == 6 * 300


@given(st.lists(st.text(max_size=40), max_size=4))
def test_tokens_lie_in_order_inside_their_own_text(reviews):
    corpus = split(reviews)
    owners = corpus.reviews[corpus.sentences.owners]
    for number, text in enumerate(reviews):
        starts, ends = corpus.starts[owners == number], corpus.ends[owners == number]
        assert (np.diff([0, *np.column_stack([starts, ends]).ravel(), len(text)]) >= 0).all()
        alone = split([text])
        assert (starts.tolist(), ends.tolist()) == (alone.starts.tolist(), alone.ends.tolist())


def test_a_phrase_is_frequent_concordant_informative_and_complete():
    more = ["They serve new york cheesecake here."] * 30 + ["It had foie gras."] * 3
    found = mine_phrases(split(texts(300) + more), PhraseSettings())
    assert {"ice cream", "dining room"} <= set(found)
    assert any("new york cheesecake" in phrase for phrase in found)
    assert not {"foie gras", "good pizza", "the pizza", "york cheesecake"} & set(found)


@given(st.lists(st.lists(st.sampled_from("abc"), max_size=8), max_size=4))
def test_phrases_are_matched_leftmost_and_longest_within_a_sentence(rows):
    phrases = ["a b c a", "a b", "b c", "c c"]
    vocabulary = Vocabulary.of(phrases)

    def slowly(words):
        while words:
            starts = (p for p in phrases if words[: p.count(" ") + 1] == p.split())
            term = next(starts, words[0])
            yield term
            words = words[term.count(" ") + 1 :]

    merged = vocabulary.merge(Ragged.of([vocabulary.look_up(row) for row in rows]))
    expected = [list(slowly(row)) for row in rows]
    assert merged.lengths.tolist() == list(map(len, expected))
    assert [vocabulary.terms[it] for it in merged.values] == [t for row in expected for t in row]


@given(
    st.lists(
        st.sampled_from(["Don't", " ", "-", "\n", "<a href=x>", "4/5", "...", " soup"])
        | st.text(max_size=4),
        max_size=12,
    ).map("".join)
)
def test_a_text_has_the_same_tokens_at_the_head_of_a_long_one(text):
    short, long = tokenize(text + " "), tokenize(text + " " * 10_000)
    assert short.words == long.words
    for name in ("ids", "starts", "ends", "marks"):
        assert getattr(short, name).tolist() == getattr(long, name).tolist()


@pytest.mark.parametrize("rules", [1, 2, 3])
@pytest.mark.parametrize("text", ["- cold fries", "*great* view", "• slow", "-5 stars", "\n- a"])
def test_a_text_is_read_the_same_first_as_later(text, rules):
    def read(texts):
        corpus = split(texts, rules=rules)
        own = corpus.take(np.flatnonzero(corpus.reviews == len(texts) - 1))
        return [own.words[it] for it in own.sentences.values], own.starts.tolist()

    assert read([text]) == read(["Fine.", text])
