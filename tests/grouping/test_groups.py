import numpy as np
import pytest
from scipy import sparse

from absa_core.common.arrays import unit
from absa_core.grouping import clusters, encoder
from absa_core.grouping.spelling import corrections
from absa_core.networks import checkpoints
from absa_core.report.summary import summarize
from tests.grouping.said import reasons_of, reviews_of, said
from tests.opinion_tables import table_of


def test_spellings_are_one_reason_and_a_review_counts_once(either_way):
    spellings = {
        "The [portions] were {overpriced}.": 20,
        "{SO OVERPRICED} [Portion]!": 2,
        "The [portions] are {a little overpirced}.": 1,
        "{really overprrriced} [portions]": 1,
    }
    twice = [said("The [portions] were {overpriced}.")] * 2
    assert reasons_of([*reviews_of(spellings), twice]) == {"overpriced portions": 25}


def test_a_real_word_is_no_slip():
    counts = {"water": 90, "waiter": 2, "sticky": 90, "stinky": 2, "terrible": 90, "terible": 2}
    assert corrections(counts) == {"terible": "terrible"}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("too hot", "too cold"),
        ("too hot", "not hot"),
        ("too salty", "not salty enough"),
        ("too salty", "needed salt"),
        ("overcooked", "undercooked"),
        ("overseasoned", "underseasoned"),
        ("too thick", "too thin"),
        ("too big", "too small"),
        ("gets hot", "doesn't get hot"),
    ],
)
def test_opposites_stay_apart(either_way, one, other):
    counts = {f"The [noodle soup] was {{{one}}}.": 5, f"The [noodle soup] was {{{other}}}.": 4}
    assert list(reasons_of(reviews_of(counts)).values()) == [5, 4]


def test_rare_opposites_cannot_meet_in_a_cluster_that_takes_no_side(monkeypatch):
    monkeypatch.setattr(clusters, "BLOCK", 2)
    alike = unit(np.ones((4, 3), np.float32))
    poles = sparse.csr_array(np.array([[0], [0], [1], [-1]], np.float32))
    labels = clusters.cluster(alike.__getitem__, poles, 0.5, thorough=True)
    assert labels[0] == labels[1] == labels[2] != labels[3]


def test_a_small_group_cannot_keep_two_large_ones_apart():
    likenesses = np.array([[1, 0.7, 0.9], [0.7, 1, 0.6], [0.9, 0.6, 1]])
    apart = np.zeros((3, 3), bool)
    apart[1, 2] = apart[2, 1] = True
    sizes, none = np.array([200, 150, 10]), np.zeros_like(apart)
    assert clusters.led(likenesses, apart, none, sizes, 0.6).tolist() == [0, 0, 2]
    assert clusters.led(likenesses, none, apart, sizes, 0.6).tolist() == [0, 0, 0]


def test_rare_phrases_find_each_other(monkeypatch):
    monkeypatch.setattr(clusters, "BLOCK", 20)
    vectors = np.eye(60, dtype=np.float32)
    vectors[[31, 44, 58]] = vectors[25]
    no_poles = sparse.csr_array((60, 1), dtype=np.float32)
    labels = clusters.cluster(vectors.__getitem__, no_poles, 0.5, thorough=True)
    assert np.flatnonzero(labels == labels[25]).tolist() == [25, 31, 44, 58]


def test_paraphrases_merge_and_other_faults_of_the_same_thing_do_not(with_encoder):
    counts = {
        "The [bathroom] was {dirty}.": 6,
        "The [restrooms] were {filthy}.": 3,
        "The [toilet] {wasn't clean}.": 2,
        "The [bathroom] was {tiny}.": 4,
    }
    assert reasons_of(reviews_of(counts, "rooms")) == {"dirty bathroom": 11, "tiny bathroom": 4}


def test_a_name_is_true_of_all_its_members(either_way):
    things = ["soup", "steak", "pizza", "toast", "noodles"]
    counts = {f"The [{it}] was {{cold}}.": 3 for it in things}
    assert reasons_of(reviews_of(counts)) == {"cold": 15}
    assert reasons_of(reviews_of(counts | {"The [food] was {cold}.": 2})) == {"cold food": 17}


def test_a_thing_that_stands_out_gets_its_own_reason(either_way):
    things = ["soup", "steak", "pizza", "toast", "food"]
    cold = {f"The [{it}] was {{cold}}.": 4 for it in things} | {"{Cold} [fries].": 12}
    praise = reviews_of({f"{{Tasty}} [{it}].": 40 for it in things}, "food", "positive")
    found = reasons_of([*reviews_of(cold), *praise])
    assert (found["cold fries"], found["cold food"]) == (12, 20)


def test_names_keep_the_order_and_spelling_of_the_customers(no_encoder):
    counts = {
        "The [wifi] {kept dropping}.": 6,
        "The [crème brûlée] {wasn’t fresh}.": 5,
        "We {waited 40 minutes}.": 2,
        "I {waited 25 minutes}.": 2,
    }
    assert list(reasons_of(reviews_of(counts))) == [
        "wifi kept dropping",
        "crème brûlée wasn’t fresh",
        "waited … minutes",
    ]


def test_a_name_spells_its_opinion_as_opinions_do(no_encoder):
    reviews = reviews_of({"It was so {crowded}.": 4}, "ambience")
    reviews += reviews_of({"A {lively} [crowd].": 6}, "ambience", "positive")
    assert reasons_of(reviews) == {"crowded": 4, "lively crowd": 6}


def test_a_vague_reason_stays_so_when_a_few_spell_its_name_out(either_way):
    counts = {"The [coffee] was {awful}.": 20, "Such {bad coffee}.": 4, "{Stale} [bread].": 3}
    reasons = summarize(table_of(reviews_of(counts))).reasons
    assert reasons[["reason", "reviews", "vague"]].to_numpy().tolist() == [
        ["stale bread", 3, False],
        ["bad coffee", 24, True],
    ]


def test_vague_complaints_come_last_and_words_of_praise_are_no_complaint(either_way):
    counts = {
        "The [coffee] was {awful}.": 9,
        "The [coffee] was {not great}.": 3,
        "The [coffee] was {not bad}.": 4,
        "The [cake] was {delicious}.": 3,
        "The [bread] was {stale}.": 3,
    }
    praise = reviews_of({"The [cake] was {delicious}.": 30}, "food", "positive")
    reasons = summarize(table_of([*reviews_of(counts), *praise])).reasons
    assert reasons[["sentiment", "reason", "reviews", "vague"]].to_numpy().tolist() == [
        ["negative", "stale bread", 3, False],
        ["negative", "bad coffee", 12, True],
        ["positive", "delicious cake", 30, False],
    ]


def test_other_languages_have_their_stems_and_negation(no_encoder):
    counts = {
        "La [sopa] estaba {muy fría}.": 4,
        "Las [sopas] llegaron {frías}.": 2,
        "La [salsa] era {demasiado picante}.": 4,
        "La [salsa] {no era picante}.": 3,
    }
    found = reasons_of(reviews_of(counts, "comida", language="es"))
    assert found == {"sopa fría": 6, "salsa demasiado picante": 4, "salsa no era picante": 3}


def test_a_language_without_data_is_grouped_by_its_words(no_encoder):
    counts = {"[Суп] был {холодный}.": 4, "[Хлеб] был {чёрствый}.": 3}
    assert reasons_of(reviews_of(counts, language="ru")) == {"суп холодный": 4, "хлеб чёрствый": 3}


def test_without_opinion_words_the_telling_adjective_is_found(no_encoder):
    blame = {"Our [soup] was very cold.": 6, "The [bread] wasn't fresh.": 4}
    praise = {"Our [soup] was very tasty.": 9, "The [bread] was very fresh.": 9}
    found = reasons_of([*reviews_of(blame), *reviews_of(praise, "food", "positive")])
    assert found == {"cold soup": 6, "bread wasn't fresh": 4, "tasty soup": 9, "fresh bread": 9}


def test_a_name_is_kept_while_it_is_still_said(no_encoder):
    first = reviews_of({"The [sauce] was {watery}.": 5})
    later = reviews_of({"The [sauce] was {too watery}.": 30})
    earlier = summarize(table_of(first)).reasons
    assert reasons_of(first + later) == {"sauce too watery": 35}
    assert reasons_of(first + later, earlier_reasons=earlier) == {"watery sauce": 35}
    assert reasons_of(later, earlier_reasons=earlier) == {"sauce too watery": 30}


@pytest.mark.slow
def test_the_encoder_agrees_with_transformers(with_encoder):
    from transformers import AutoModel, AutoTokenizer

    folder = checkpoints.downloaded(encoder.ENGLISH_ENCODER)
    texts = ["rude", "kept dropping", "charged my card twice", "cold"]
    tokens, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
    states = [model(**tokens(it, return_tensors="pt")).last_hidden_state[0] for it in texts]
    theirs = unit(np.stack([it.mean(0).detach().numpy() for it in states]))
    ours = encoder.SentenceEncoder(folder)
    # Ours multiplies in int8. A text's vector is still its own, whatever is read beside it.
    assert ((ours.encode(texts) * theirs).sum(1) > 0.99).all()
    np.testing.assert_allclose(ours.encode(texts)[:1], ours.encode(texts[:1]), atol=1e-6)
