import pytest

from absa_core.errors import InputError
from absa_core.text.customer import customers_words
from absa_core.text.language import detect
from absa_core.text.rules import ANY_LANGUAGE, RICH_ENGLISH, parse_languages
from absa_core.text.sentences import split
from absa_core.text.tokens import words_of


def sentences(text, rules):
    return [text[start:end] for start, end in zip(*split([text], rules=rules).spans(), strict=True)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("L’accueil, dont j'ai honte", "l' accueil , dont j' ai honte"),
        ("¡Qué atención! ¿Año?", "¡ qué atención ! ¿ año ?"),
        ("cafe\u0301 Frühstücksbüfett", "café frühstücksbüfett"),
        ("İçecekler", "içecekler"),
        ("खाना स्वादिष्ट था।", "खाना स्वादिष्ट था ."),
        ("It wasn't", "it was not"),
    ],
)
def test_words_keep_their_marks(text, words):
    assert " ".join(words_of(text, ANY_LANGUAGE)) == words


def test_an_elided_word_has_its_own_offsets():
    corpus = split([text := "Bravo à l'équipe"], rules=ANY_LANGUAGE)
    assert text[corpus.starts[-1] : corpus.ends[-1]] == "équipe"


def test_english_abbreviations_do_not_join_the_sentences_of_other_languages():
    assert sentences("Volver, eso no. 3 horas de espera.", ANY_LANGUAGE) == [
        "Volver, eso no.",
        "3 horas de espera.",
    ]


def test_bare_items_stay_with_their_heading():
    text = "Good:\n- beds\n- the pool\nBad:\n- parking\n\nWe stayed for two nights."
    assert sentences(text, RICH_ENGLISH) == [
        "Good:\n- beds\n- the pool",
        "Bad:\n- parking",
        "We stayed for two nights.",
    ]


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("Cold soup.\n\nResponse from the owner: Our soup is famous.", "Cold soup."),
        ("Cold soup. Reply from the manager 3 days ago: Sorry!", "Cold soup."),
        ("Cold soup.\r\nManagement response\r\nSorry!", "Cold soup."),
        ("Sopa fría.\nRespuesta del propietario: Lo sentimos.", "Sopa fría."),
        ("Soupe froide.\nRÉPONSE DU VENDEUR : Désolé.", "Soupe froide."),
        ("Kalte Suppe.\nAntwort vom Inhaber: Schade.", "Kalte Suppe."),
        ("Zuppa fredda.\nRisposta del proprietario: Scusi.", "Zuppa fredda."),
        ("Sopa fria.\nResposta do vendedor: Desculpe.", "Sopa fria."),
        ("Koude soep.\nReactie van de eigenaar: Sorry.", "Koude soep."),
        ("(Translated by Google) Cold soup (Original) Kalte Suppe", "Cold soup"),
        ("Kalte Suppe\n\n(Translated by Google)\nCold soup", "Cold soup"),
        ("I got no response from the owner: shameful.", None),
        ("Management response was slow and rude.", None),
    ],
)
def test_only_the_customer_is_read_and_offsets_hold(text, own):
    (kept,), own = customers_words([text]), own or text
    assert kept.strip() == own
    assert kept.index(own) == text.index(own)


@pytest.mark.parametrize(
    ("expected", "text", "language"),
    [
        (["en"], "Lovely staff", "en"),
        (["en"], "El camarero fue muy amable con nosotros.", "es"),
        (["en"], "部屋はとてもきれいで、スタッフも親切でした。", "ja"),
        (["es"], "Comida excelente", "es"),
        (["es", "fr"], "LE PERSONNEL EST TRÈS AIMABLE", "fr"),
        (["es", "fr"], "Das Zimmer war sehr schmutzig und laut.", "de"),
        (["es"], "👍 10", None),
    ],
)
def test_a_text_is_in_an_expected_language_unless_it_is_clearly_not(expected, text, language):
    assert detect([text], split([text], rules=ANY_LANGUAGE), expected) == [language]


def test_a_language_that_cannot_be_read_is_refused():
    assert parse_languages("ES, fr") == ("es", "fr")
    with pytest.raises(InputError, match=r"'ja'.*de, el, en"):
        parse_languages("es,ja")
