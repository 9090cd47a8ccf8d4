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


@pytest.mark.parametrize(
    ("code", "thing", "hedge", "fault"),
    [
        ("en", "wine", "a little", "pricey"),
        ("fr", "vin", "un peu", "cher"),
        ("es", "vino", "un poco", "caro"),
        ("de", "wein", "ein wenig", "teuer"),
        ("it", "vino", "un po'", "caro"),
        ("pt", "vinho", "um pouco", "caro"),
        ("nl", "wijn", "een beetje", "duur"),
    ],
)
def test_a_hedge_does_not_turn_a_complaint_into_its_opposite(no_encoder, code, thing, hedge, fault):
    said = {f"[{thing}] {{{hedge} {fault}}}.": 4, f"[{thing}] {{{fault}}}.": 3}
    ((name, count),) = reasons_of(mixed({code: said})).items()
    assert (set(name.split()), count) == ({thing, fault}, 7)
