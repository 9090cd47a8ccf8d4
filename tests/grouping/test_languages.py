import pytest

from absa_core.grouping.encoder import MULTILINGUAL_ENCODER
from absa_core.networks import checkpoints
from tests.grouping.said import reasons_of, reviews_of

MIXED = {
    "en": {
        "The [soup] was {cold}.": 3,
        "The [soup] was {too salty}.": 2,
        "The [portions] were {small}.": 2,
    },
    "es": {
        "La [sopa] estaba {muy fría}.": 6,
        "La [sopa] estaba {demasiado caliente}.": 3,
        "La [sopa] estaba {salada}.": 3,
        "Las [porciones] son {pequeñas}.": 3,
    },
    "fr": {
        "La [soupe] était {froide}.": 7,
        "La [soupe] {n'était pas assez salée}.": 3,
    },
    "de": {"Die [Suppe] war {kalt}.": 2, "Die [Portionen] sind {klein}.": 2},
}


def mixed(counts):
    return [it for code, said in counts.items() for it in reviews_of(said, language=code)]


@pytest.mark.slow
def test_a_reason_gathers_all_languages_under_a_name_in_the_commonest():
    checkpoints.fetch(MULTILINGUAL_ENCODER)
    assert reasons_of(mixed(MIXED)) == {
        "sopa fría": 18,
        "porciones pequeñas": 7,
        "sopa salada": 5,
        "sopa demasiado caliente": 3,
        "soupe pas assez salée": 3,
    }


def test_french_elision_changes_no_reason(no_encoder):
    said = {"[L'accueil] {n'est pas chaleureux}.": 2, "Un [accueil] {pas très chaleureux}.": 3}
    assert reasons_of(mixed({"fr": said})) == {"accueil pas très chaleureux": 5}
