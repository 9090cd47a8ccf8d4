import json

import pytest

from absa_core.config import Settings
from absa_core.readers.aspects import read_seeds
from absa_core.readers.reviews.api import as_reviews
from absa_core.seeds.advice import advise
from absa_core.seeds.aspects_file import TEMPLATES, write_aspects
from absa_pipeline.flows.cli import main
from tests import synthetic

FLAWED = {
    "aspects": {
        "food": ["pizza", "pasta", "ice cream", "beer"],
        "service": ["waiter", "manager", "waitres"],
        "drinks": ["wine", "cocktail", "zorblatini"],
        "ambience": ["decor", "music"],
    }
}


@pytest.fixture(scope="module")
def texts():
    return [row["text"] for row in synthetic.reviews(2000)]


@pytest.fixture(scope="module")
def advice(texts):
    return advise(as_reviews(texts), read_seeds(FLAWED), Settings.of("paper"))


@pytest.fixture(scope="module")
def seeds(advice):
    return {seed.word: seed for its in advice.aspects.values() for seed in its}


@pytest.fixture(scope="module")
def reviews_file(tmp_path_factory):
    return str(synthetic.write_reviews(tmp_path_factory.mktemp("reviews") / "reviews.csv", 2000))


def test_a_seed_is_counted_in_reviews_and_inside_phrases(texts, seeds):
    for word in ("wine", "ice cream", "zorblatini"):
        assert seeds[word].reviews == sum(word in text.lower() for text in set(texts))


def test_only_the_misspelt_seed_gets_a_spelling(seeds):
    assert {word: it.did_you_mean for word, it in seeds.items() if it.did_you_mean} == {
        "waitres": "waitress"
    }


def test_only_the_misplaced_seed_pulls(seeds):
    assert {word: it.pulls_toward for word, it in seeds.items() if it.pulls_toward} == {
        "beer": "drinks"
    }


def test_suggestions_are_new_things_of_their_aspect(advice, seeds):
    for aspect, suggestions in advice.suggestions.items():
        words = {it.word for it in suggestions}
        assert len(words & set(synthetic.THINGS[aspect])) >= 2
        assert words.isdisjoint(seeds)


def test_seeds_writes_a_file_with_the_suggestions(reviews_file, tmp_path, capsys):
    names, grown = tmp_path / "names.yaml", tmp_path / "grown.yaml"
    names.write_text("aspects: [food, service, ambience, parking]")
    command = ["seeds", reviews_file, "--aspects", str(names), "--recipe", "paper"]
    assert main([*command, "--out", str(names)]) == 2
    assert main([*command, "--out", str(grown)]) == 0
    shown = capsys.readouterr()
    assert "not found" in shown.out
    assert "'parking'" in shown.err
    assert len({*read_seeds(grown).aspects["service"]} & {*synthetic.THINGS["service"]}) >= 2


def test_init_finds_the_aspects_of_the_corpus(reviews_file, tmp_path, capsys):
    out = tmp_path / "aspects.yaml"
    command = ["init", reviews_file, "--count", "5", "--recipe", "paper", "--out", str(out)]
    assert main([*command, "--json"]) == 0
    proposed = read_seeds(out).aspects
    assert list(proposed) == list(json.loads(capsys.readouterr().out)["aspects"])
    # The fifth cluster is of the days and the company in the sentences about no aspect.
    clusters = [{name, *seeds} for name, seeds in proposed.items()]
    touched = [
        [name for name, things in synthetic.THINGS.items() if it & {*things}] for it in clusters
    ]
    assert sorted(touched) == [[], *([name] for name in sorted(synthetic.THINGS))]


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", ["restaurant", "hotel", "electronics", "app", "shop"])
def test_a_template_is_valid_and_replaces_nothing_unasked(name, tmp_path):
    out = tmp_path / "aspects.yaml"
    command = ["init", "--template", name, "--out", str(out)]
    assert main(command) == 0
    assert read_seeds(out) == read_seeds(TEMPLATES[name])
    out.write_text("mine")
    assert main(command) == 2
    assert out.read_text() == "mine"
    assert main([*command, "--force"]) == 0


def test_words_that_yaml_would_misread_survive_writing(tmp_path):
    seeds = read_seeds(
        {"aspects": {"no": ["1.10", "a: b", "crème", "#1"]}, "sentiments": {"neutral": ["okay"]}}
    )
    write_aspects(seeds, tmp_path / "aspects.yaml")
    assert read_seeds(tmp_path / "aspects.yaml") == seeds


def test_init_says_what_it_needs(tmp_path, capsys):
    out = ["--out", str(tmp_path / "aspects.yaml")]
    assert main(["init", *out]) == 2
    assert "restaurant" in capsys.readouterr().err
    few = ["init", str(synthetic.write_reviews(tmp_path / "few.csv", 3)), *out]
    assert main([*few, "--recipe", "paper"]) == 2
    assert "at least 2,000" in capsys.readouterr().err
    assert main(few) == 2
    assert "too few to propose" in capsys.readouterr().err
