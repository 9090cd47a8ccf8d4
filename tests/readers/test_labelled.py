import json
from pathlib import Path

import pytest

from absa_core import InputError
from absa_core.readers.labels.labelled import read_labelled
from absa_core.records import Label, LabelledSet, LabelledText

TARGETS = Path(__file__).parents[3] / "shared" / "data" / "targets"

TEXT = "The steak was good & the tea was bad."
XML_TEXT = TEXT.replace("&", "&amp;")
BOTH = LabelledSet(
    "targets",
    (LabelledText(TEXT, (Label(None, "positive", 4, 9), Label(None, "negative", 25, 28))),),
)


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def semeval(*sentences):
    return (
        "<sentences>\n" + "".join(f"<sentence>{s}</sentence>\n" for s in sentences) + "</sentences>"
    )


def opinion(target, category, polarity, start, end):
    span = f'from="{start}" to="{end}"'
    return f'<Opinion target="{target}" category="{category}" polarity="{polarity}" {span}/>'


def term(word, polarity, start):
    return (
        f'<aspectTerm term="{word}" polarity="{polarity}" from="{start}" to="{start + len(word)}"/>'
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "2014.xml",
            semeval(
                f"<text>{XML_TEXT}</text>"
                f"{term('steak', 'positive', 4)}{term('tea', 'negative', 25)}"
                '<aspectCategory category="food" polarity="conflict"/>'
            ),
        ),
        (
            "three.raw",
            "The $T$ was good & the tea was bad.\r\nsteak\r\n1\r\n\r\n"
            "The steak was good & the $T$ was bad.\r\ntea\r\n-1",
        ),
        ("words.csv", f"Sentence;Aspect Term;Polarity\n{TEXT};Steak;POS\n{TEXT};tea;Negative \n"),
        ("offsets.csv", f"text,start,end,sentiment\n{TEXT},4.0,9.0,1\n{TEXT},25,28,-1\n"),
        (
            "both.jsonl",
            jsonl(
                {"text": TEXT, "target": "steak", "start": 4, "end": 9, "sentiment": "positive"},
                {"text": TEXT, "target": "tea", "sentiment": "negative", "note": "any"},
            ),
        ),
    ],
)
def test_every_format_gives_the_same_targets(saved, name, content):
    assert read_labelled(saved(content, name)) == BOTH


def test_sentences_have_one_label_and_opinions_any_number(saved):
    rows = "text,aspect,sentiment\nGood soup,Food,positive\nRude staff,service,negative\n"
    food, service = Label("food", "positive"), Label("service", "negative")
    texts = (LabelledText("Good soup", (food,)), LabelledText("Rude staff", (service,)))
    assert read_labelled(saved(rows)) == LabelledSet("sentences", texts)
    assert read_labelled(saved(rows + "Rude staff,food,positive\nWe went,,\n")) == LabelledSet(
        "opinions",
        (texts[0], LabelledText("Rude staff", (service, food)), LabelledText("We went", ())),
    )
    label = {"aspect": "food", "sentiment": "positive", "start": None, "end": None}
    nested = jsonl({"text": "Good soup", "opinions": [label]})
    assert read_labelled(saved(nested, "o.jsonl")) == LabelledSet("opinions", texts[:1])


def test_an_entity_counts_once_however_many_attributes_it_has(saved):
    content = semeval(
        f"<text>{XML_TEXT}</text>"
        + opinion("steak", "FOOD#QUALITY", "positive", 4, 9)
        + opinion("steak", "FOOD#PRICES", "positive", 4, 9)
        + opinion("NULL", "PLACE#GENERAL", "neutral", 0, 0)
    )
    labels = (Label("food", "positive", 4, 9), Label("place", "neutral"))
    assert read_labelled(saved(content, "l.xml")).texts == (LabelledText(TEXT, labels),)


def test_categories_serve_where_a_semeval_file_has_no_targets(saved):
    content = semeval('<text>Dim</text><Opinion category="DISPLAY#QUALITY" polarity="negative"/>')
    texts = (LabelledText("Dim", (Label("display", "negative"),)),)
    assert read_labelled(saved(content, "l.xml")) == LabelledSet("opinions", texts)


def test_offsets_hold_whichever_form_of_an_accent_they_counted(saved):
    for end, text in ((4, "Café good"), (5, "Cafe\u0301 good")):
        path = saved(f"text,target,start,end,sentiment\nCafe\u0301 good,Café,0,{end},positive\n")
        assert read_labelled(path).texts == (
            LabelledText(text, (Label(None, "positive", 0, end),)),
        )


@pytest.mark.parametrize("start, end", [("5.0", "8.00"), ("5E+00", "0.8e1")])
def test_offsets_may_be_spelt_as_a_spreadsheet_spells_numbers(saved, start, end):
    path = saved(f"text,start,end,sentiment\nFine tea,{start},{end},positive\n")
    assert read_labelled(path).texts[0].labels == (Label(None, "positive", 5, 8),)


def test_conflicts_are_counted_and_sentences_without_targets_kept(saved):
    content = semeval(
        f"<text>Fine tea</text>{term('tea', 'positive', 5)}",
        f"<text>Odd tea</text>{term('tea', 'conflict', 4)}",
        "<text>We went</text>",
    )
    with pytest.warns(match="1 of 2 labels say `conflict`"):
        texts = read_labelled(saved(content, "l.xml")).texts
    assert [(text.text, len(text.labels)) for text in texts] == [("Fine tea", 1), ("We went", 0)]


@pytest.mark.parametrize(
    ("cells", "fault"),
    [
        ("tea,3,6", "3-6 is ' an', not 'tea'"),
        (",8,99", "8-99 holds no word"),
        (",-1,3", "'-1' is not an offset"),
        ("tea,,", "'tea' is there 2 times"),
        ("te,,", "'te' is not there"),
    ],
)
def test_a_label_that_misses_is_reported_with_its_line_and_left_out(saved, cells, fault):
    header, bad = "text,target,start,end,sentiment\n", f"tea and tea,{cells},positive\n"
    with pytest.warns(match=f"line 3: {fault}"):
        labelled = read_labelled(saved(header + "Fine tea,tea,5,8,positive\n" + bad))
    assert [text.text for text in labelled.texts] == ["Fine tea"]
    with pytest.raises(InputError, match=f"line 2: {fault}"):
        read_labelled(saved(header + bad))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("l.csv", "", "no labels"),
        ("l.csv", "text,stars\nGood,5\n", "line 2 has the fields 'text', 'stars'"),
        ("l.csv", "text,sentiment\nGood,positive\n", "neither an aspect nor a target"),
        ("l.csv", "text,aspect,sentiment\nGood,food,happy\n", "line 2: the sentiment is 'happy'"),
        (
            "l.csv",
            "text,aspect,sentiment\nGood,food,1\nBad,food,0\n",
            "0 could be neutral or negative",
        ),
        ("l.csv", "text,aspect,sentiment\n,food,positive\n", "line 2: the text is empty"),
        ("l.jsonl", '{"text": "Good", "opinions": []}\n{"text": ', "line 2: it is not JSON"),
        ("l.jsonl", '{"text": "Good", "opinions": "food"}\n', "list of objects"),
        ("l.raw", "Good $T$\n1\nBad $T$\ntea\n-1\n", "line 4: expected three lines"),
        ("l.xml", "<sentences>\n<sentence>", "not valid XML at line 2"),
        ("l.xml", '<!DOCTYPE s [<!ENTITY a "tea">]><sentences>&a;</sentences>', "entities"),
    ],
)
def test_a_broken_file_is_refused_with_the_cause(saved, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_labelled(saved(content, name))


@pytest.mark.skipif(not TARGETS.is_dir(), reason="needs ../shared/data/targets")
@pytest.mark.filterwarnings("ignore:.*conflict")
@pytest.mark.parametrize(
    ("name", "count"),
    [("restaurant-test.xml", 1120), ("laptop-test.xml", 638), ("twitter-test.raw", 692)],
)
def test_the_public_sets_have_their_published_sizes(name, count):
    assert sum(len(text.labels) for text in read_labelled(TARGETS / name).texts) == count
