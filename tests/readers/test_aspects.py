import pytest

from absa_core import InputError
from absa_core.readers.aspects import DEFAULT_SENTIMENTS, read_seeds

CLEAN = {"food": ("pasta", "wine list"), "service": ("check-in", "café")}


@pytest.mark.parametrize(
    "content",
    [
        "aspects:\n  food: [pasta, wine list]\n  service: [check-in, café]\n",
        'Aspects:\r\n  FOOD: [" Pasta ", wine  list, pasta, food]\r\n'
        "  service: [check-in, cafe\u0301,]",
        "aspects:\n\tfood: pasta, wine list\n\tservice:\n\t\t- check-in\n\t\t- café\n",
        "```yaml\naspects:\n- food: [“pasta”, wine\xa0list]\n- service: check-in; café\n```\n",
        '\ufeff{"aspects": {"food": ["pasta", "wine list"], "service": ["check-in", "café"]}}',
    ],
)
def test_seeds_as_typed_equal_clean_ones(saved, content):
    seeds = read_seeds(saved(content, "aspects.yaml"))
    assert (seeds.aspects, seeds.sentiments) == (CLEAN, DEFAULT_SENTIMENTS)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_what_notepad_saves(saved, encoding):
    path = saved("aspects:\n  food: [café]\n  staff:\n", "aspects.yaml", encoding)
    assert read_seeds(path).aspects == {"food": ("café",), "staff": ()}


def test_yaml_does_not_reinterpret_words(saved):
    path = saved("aspects:\n  no: [on, 5, 1.10, null, 007]\n  2024: [yes]\n", "aspects.yaml")
    assert read_seeds(path).aspects == {"no": ("on", "5", "1.10", "null", "007"), "2024": ("yes",)}


def test_sentiments_left_out_have_defaults():
    seeds = read_seeds(
        {"aspects": CLEAN, "sentiments": {"Neutral": {"okay", "nice"}, "negative": "meh"}}
    )
    assert seeds.sentiments == {
        "positive": ("good", "great", "excellent", "perfect"),
        "negative": ("meh",),
        "neutral": ("nice", "okay"),
    }
    assert read_seeds(seeds) is seeds


def test_an_opinion_word_as_an_aspects_seed_is_doubted():
    with pytest.warns(match="'good' is a seed of the aspect 'food'"):
        read_seeds({"aspects": {"food": ["good"], "staff": []}})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no `aspects:` section"),
        ("aspects:\n", "no aspect is named"),
        ("aspect:\n  food: [a]\n", "Did you mean 'aspects'"),
        ("aspects:\nfood: [a]\n", "'food' is neither.*Indent it"),
        ("aspects:\n  food: [a\n  staff: [b]\n", "not valid YAML at line 2"),
        ("aspects:\n  food:[a]\n", "a colon and a space"),
        ("aspects:\n  food: [a]\n  food: [b]\n", "line 3: 'food' is named twice"),
        ("aspects:\n  food: [a]\n  Food: [b]\n", "'food' is named twice"),
        (
            "aspects:\n  ambience: [bar]\n  drinks: [Bar]\n",
            "'bar' is under both 'ambience' and 'drinks'",
        ),
        ("aspects:\n  food: [drinks]\n  drinks: [tea]\n", "'drinks' is under both"),
        ("aspects:\n  food: [[a]]\n", "'food' has a list where a word should be"),
        ("aspects: [food]\nsentiments: {happy: [a]}\n", "no sentiment 'happy'"),
        ("aspects: [food]\nsentiments: {positive: [a], negative: [a]}\n", "'a' is under both"),
        ("aspects: [\0]", "not valid YAML"),
    ],
)
def test_a_broken_file_is_refused_with_the_cause(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_seeds(saved(content, "aspects.yaml"))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*nowhere\.yaml"):
        read_seeds(tmp_path / "nowhere.yaml")


def test_an_aspect_can_be_described_with_or_without_seeds(tmp_path):
    path = tmp_path / "aspects.yaml"
    path.write_text(
        "aspects:\n  food: [fries]\n  speed:\n    About: How long  it takes, all told\n"
        "    seeds: wait, Slow\n  price:\n    about: what it costs\n"
    )
    seeds = read_seeds(path)
    assert seeds.aspects == {"food": ("fries",), "speed": ("wait", "slow"), "price": ()}
    assert seeds.about == {"speed": "How long it takes, all told", "price": "what it costs"}


@pytest.mark.parametrize(
    ("entry", "message"),
    [({"abuot": "x"}, "'abuot'"), ({"about": ["x"]}, "sentence"), ({"about": "x" * 301}, "300")],
)
def test_a_bad_description_is_refused(entry, message):
    with pytest.raises(InputError, match=message):
        read_seeds({"aspects": {"speed": entry}})
