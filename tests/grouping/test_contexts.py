import numpy as np
import pandas as pd
import pytest

from absa_core.grouping import clauses, twins
from absa_core.grouping.gathering import Group
from absa_core.grouping.space import Space
from absa_core.grouping.wording import read_wordings
from tests.grouping.said import reasons_of, reviews_of

THINGS = ["soup", "steak", "pizza", "toast", "rice", "pasta", "salad", "pie", "fish", "curry"]
FAULTS = ["cold", "salty", "greasy", "bland", "burnt", "soggy", "dry", "chewy", "stale", "spicy"]
USUAL = reviews_of({f"The [{thing}] was {{{it}}}.": 3 for thing in THINGS for it in FAULTS})


def test_rare_wordings_of_one_event_are_one_reason_and_common_faults_stay_apart(with_encoder):
    told = {
        "They {lost} our reservation.": 4,
        "Our reservation was {not honoured}.": 3,
        "They {cancelled} our reservation.": 3,
        "Our booking had {vanished}.": 3,
    }
    found = reasons_of(USUAL + reviews_of(told, None))
    assert [found[it] for it in found if "reservation" in it or "booking" in it] == [13]
    assert sum(found.values()) == 313
    assert not any("cold" in it and found[it] > 30 for it in found)


def test_a_clause_leaves_a_general_group_for_the_one_that_it_is_most_like(with_encoder):
    told = {
        "The restroom was {dirty}.": 8,
        "The bathrooms were {dirty}.": 6,
        "The restroom and its toilets were {disgusting}.": 1,
    }
    general = [
        f"The {it} was {{disgusting}}." for it in ("smell", "music", "language", "ad", "dog")
    ]
    found = reasons_of(USUAL + reviews_of(told | dict.fromkeys(general, 1), None))
    assert [found[it] for it in found if "dirty" in it] == [15]


class Letters:
    spelling_share = 0

    def encode(self, texts):
        return np.eye(26, dtype=np.float32)[[ord(it[0]) - ord("a") for it in texts]]


def test_every_group_is_read_and_its_clauses_stand_for_all_its_rows(monkeypatch):
    monkeypatch.setattr(clauses, "CLAUSES", 5)
    sentences = [*"aaaabcdefghi", *"xyz"]
    rows = pd.DataFrame({"sentence": sentences, "sentence_start": 0})
    rows = rows.assign(opinion_start=0, opinion_end=1)
    groups = [Group("", it, None, 1, 0) for it in (np.arange(12), np.arange(12, 15))]
    read = clauses.Clauses.of(rows, groups, Letters())
    assert np.bincount(read.owners).tolist() == [3, 2]
    assert np.bincount(read.owners, read.weights) == pytest.approx([12, 3])
    assert read.weights[read.of_place[0]] == pytest.approx(4 + 6 / 3)


def test_a_measure_joins_the_fault_that_it_measures_and_does_not_name_it(with_encoder):
    ends = ["", " on a charge", " with light use", " when unplugged", " now", " at work"]
    told = {
        f"The [battery] {{{fault}}}{end}.": 2
        for fault in ("lasts two hours", "does not last long", "drains fast")
        for end in ends
    }
    found = reasons_of(USUAL + reviews_of(told, "battery"))
    ((name, count),) = [it for it in found.items() if "battery" in it[0]]
    assert count == 36
    assert "two" not in name


def test_a_pool_of_complaints_on_one_subject_is_not_named_by_one_of_its_faults():
    texts = pd.Series(["charged twice", "bill"])
    (fault, bill), wordings = read_wordings(texts, pd.Series(["en"] * 2))
    rows = pd.DataFrame({"aspect": "", "opinion": [fault] * 6 + [0] * 4, "target": 0})
    rows = rows.assign(subject=bill, sentiment="negative", sentence="", sentence_start=0)
    edges = ["opinion_start", "opinion_end", "target_start", "target_end"]
    space = Space.of(rows.assign(**dict.fromkeys(edges, np.nan)), wordings, None, None)
    pool = Group("", np.arange(6, 10), None, bill, 0, scattered=True)
    both = [Group("", np.arange(6), None, fault, 0), pool]
    one = twins.joined(rows, both, np.ones((2, len(space.vectors.basis[0]))), space, {})
    assert (one.opinion, one.scattered, len(one.places)) == (bill, True, 10)
