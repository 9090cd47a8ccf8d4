"""Which rows are one review. The exports in `cases/` are model-written."""

import os
import random
import shutil
from collections import Counter
from datetime import date, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from absa_core import read_reviews
from tests import synthetic
from tests.commands import write_export
from tests.dataset.shop import Shop

CASES = Path(__file__).with_name("cases")
TEXTS = [row["text"] for row in synthetic.reviews(80, seed=3)]


def read_case(shop, name):
    for day, file in enumerate(sorted((CASES / name).iterdir()), 1):
        os.utime(shutil.copy(file, shop.inbox), (day * 86400,) * 2)
        shop.read()


def numbered(texts, start=1):
    return [{"id": number, "text": text} for number, text in enumerate(texts, start)]


def test_ids_that_clash_lose_no_review(shop):
    read_case(shop, "clashing-ids")
    assert shop.held("review_id") == ["1", "2", "4", "1~2", "2~2", "5"]
    assert [text.count("Harbour") for text in shop.held()] == [1, 1, 1, 0, 0, 0]
    [warning] = shop.warnings
    assert "2 of the ids already name other reviews" in warning
    assert "unique_ids" in warning


def test_unique_ids_turns_a_clash_into_edits(shop):
    read_case(shop, "clashing-ids")
    shop.read(unique_ids=True)
    assert shop.held("review_id") == ["1", "2", "4", "5"]
    assert [text.count("Harbour") for text in shop.held()] == [0, 0, 1, 0]


def test_ids_from_one_are_ids(shop):
    read_case(shop, "ids-from-one")
    assert shop.held("review_id") == ["1", "2", "3", "4"]


def test_an_export_that_settles_the_order_dates_the_earlier_rows(shop):
    read_case(shop, "ambiguous-dates")
    assert shop.held("date") == [datetime(2025, 3, day) for day in (1, 10, 20)]


def test_a_later_ambiguous_export_keeps_the_dates(shop):
    rows = [{"date": f"{day}/03/2025", "text": TEXTS[day]} for day in (1, 10, 20)]
    shop.add("a.csv", rows)
    assert shop.add("b.csv", rows[:2]) == {"unchanged": 2}
    assert shop.held("date") == [datetime(2025, 3, day) for day in (1, 10, 20)]


def test_changed_options_read_a_file_again(shop):
    read_case(shop, "changed-options")
    assert shop.held("date") == [None, None]
    assert shop.read(date_order="dmy") == {"unchanged": 2}
    assert shop.held("date") == [datetime(2025, 4, 2), datetime(2025, 4, 5)]
    assert shop.read(date_order="dmy", id_column="ref") == {"unchanged": 2}
    assert shop.held("review_id") == ["A7", "A9"]
    shutil.copy(shop.inbox / "april.csv", shop.inbox / "april (1).csv")
    assert shop.read(date_order="dmy", id_column="ref") == {}
    assert shop.held("review_id") == ["A7", "A9"]


def test_another_text_column_replaces_what_was_read(shop):
    rows = [{"text": f"Branch {n}", "body": text} for n, text in enumerate(TEXTS[:3])]
    shop.add("a.csv", rows, text_column="text")
    shop.read(text_column="body")
    assert shop.held() == TEXTS[:3]


def test_a_made_id_does_not_depend_on_the_order_of_day_and_month(tmp_path):
    file = write_export(tmp_path / "a.csv", [{"date": "02/04/2025", "text": "Awful soup."}])
    with pytest.warns(UserWarning, match="date-order"):
        unsettled = read_reviews(file)["review_id"]
    for order in ("dmy", "mdy"):
        assert read_reviews(file, date_order=order)["review_id"] == unsettled


def test_reviews_without_ids_are_not_doubled(shop):
    rows = [{"text": "Excellent"}, {"text": "Excellent"}, {"text": "Poor"}]
    assert shop.add("a.csv", rows) == {"new": 3}
    assert shop.add("b.csv", [{"text": "Fine"}, *rows]) == {"new": 1, "unchanged": 3}


def test_row_numbers_that_shift_are_no_edits(shop):
    shop.add("a.csv", numbered(TEXTS[2:8]))
    assert shop.add("b.csv", numbered(TEXTS[:6])) == {"new": 2, "unchanged": 4}
    assert sorted(shop.held()) == sorted(TEXTS[:8])


def test_two_branches_keep_their_own_edits(shop):
    harbour, old_town = numbered(TEXTS[:5]), numbered(TEXTS[5:10])
    shop.add("harbour.csv", harbour)
    shop.add("old-town.csv", old_town)
    old_town[2]["text"] = "Changed my mind."
    assert shop.add("old-town-2.csv", old_town) == {"edited": 1, "unchanged": 4}
    assert shop.held() == [row["text"] for row in harbour + old_town]


@pytest.mark.parametrize("form", ["{}", "R{}", "ID-{}"])
def test_branches_that_count_alike_on_the_same_day_are_kept_apart(shop, form):
    for name, texts in (("harbour.csv", TEXTS[:3]), ("old-town.csv", TEXTS[3:6])):
        rows = [
            {"id": form.format(n), "date": "2025-03-01", "text": it}
            for n, it in enumerate(texts, 1)
        ]
        assert shop.add(name, rows) == {"new": 3}


@pytest.mark.parametrize(
    ("id", "day", "text", "others", "counts"),
    [
        ("R7", 9, "Quite another story.", 0, {"edited": 1}),
        ("R7", 1, "Quite another story.", 2, {"edited": 1, "new": 2}),
        ("R7", 9, "Quite another story.", 2, {"new": 3}),
        ("R22308", 9, "Quite another story.", 2, {"new": 3}),
        ("rev-0022308", 9, "Quite another story.", 2, {"edited": 1, "new": 2}),
        ("7", 1, "Quite another story.", 0, {"new": 1}),
        ("7", 9, "The soup was cold. Update: we got a refund.", 2, {"edited": 1, "new": 2}),
        ("7", 9, "The soup was hot.", 2, {"edited": 1, "new": 2}),
    ],
)
def test_a_single_shared_id_is_an_edit_only_with_a_reason(shop, id, day, text, others, counts):
    shop.add("a.csv", [{"id": id, "date": "2025-03-01", "text": "The soup was cold."}])
    rows = [{"id": f"x{n}", "date": "2025-03-20", "text": TEXTS[n]} for n in range(others)]
    assert shop.add("b.csv", [{"id": id, "date": f"2025-03-0{day}", "text": text}, *rows]) == counts


def test_a_short_text_that_two_branches_share_is_two_reviews(shop):
    shop.add("harbour.csv", numbered(["Great!", *TEXTS[:4]]))
    assert shop.add("old-town.csv", numbered(["Great!", *TEXTS[4:8]])) == {"new": 5}


@settings(max_examples=10)
@given(
    exports=st.lists(
        st.dictionaries(st.integers(0, 20), st.sampled_from("abc"), min_size=1), max_size=4
    ).flatmap(lambda exports: st.permutations(list(enumerate(exports))))
)
def test_with_unique_ids_the_newest_export_wins_in_any_order(tmp_path_factory, exports):
    shop = Shop(tmp_path_factory.mktemp("any"))
    for day, texts in exports:
        rows = [{"id": f"r{n}", "text": f"Said {text}"} for n, text in texts.items()]
        shop.put(f"{day}.csv", rows, day)
        shop.read(unique_ids=True)
    expected = {f"r{n}": f"Said {t}" for _, texts in sorted(exports) for n, t in texts.items()}
    assert sorted(zip(shop.held("review_id"), shop.held(), strict=True)) == sorted(expected.items())


ID_FORMS = {"none": None, "from one": "{n}", "prefixed": "R{n}", "long": "{branch}-{n:020d}"}
DATE_FORMS = ["%Y-%m-%d", "%d/%m/%Y", "%d %B %Y"]
REVIEWS_EACH = 10


class Branch:
    """A site whose reviews are exported in overlapping windows, and edited in between."""

    def __init__(self, number, ids):
        self.number, self.ids = number, ID_FORMS[ids]
        self.texts = TEXTS[number * REVIEWS_EACH :][:REVIEWS_EACH]
        self.exported = {}

    def export(self, rng):
        start = rng.randrange(REVIEWS_EACH - 2)
        window = range(start, rng.randint(start + 2, REVIEWS_EACH))
        seen = [n for n in window if n in self.exported]
        # Only an id tells of an edit, and only beside a review that shows what the ids mean.
        if self.ids and len(seen) > 1 and rng.random() < 0.6:
            self.texts[rng.choice(seen)] = f"Rewritten, {rng.random()}."
        form, rows = rng.choice(DATE_FORMS), []
        for n in window:
            self.exported[n] = self.texts[n]
            row = {
                "date": date(2025, 3 + self.number, 2 * n + 1).strftime(form),
                "text": self.texts[n],
            }
            rows.append(
                row | {"id": self.ids.format(n=n + 1, branch=self.number)} if self.ids else row
            )
        return rows[:: rng.choice([1, -1])]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 20))))
def test_any_run_of_exports_holds_each_review_once_in_its_latest_text(shop, seed):
    rng = random.Random(seed)
    branches = [Branch(number, rng.choice([*ID_FORMS])) for number in range(2)]
    reading = {}
    for step in range(9):
        files = sorted(shop.inbox.iterdir())
        action = rng.choice(["export"] * 5 + ["overwrite", "rename", "copy", "delete", "options"])
        if action in ("export", "overwrite") or not files:
            name = rng.choice(files).name if action == "overwrite" and files else f"{step}.csv"
            shop.put(name, rng.choice(branches).export(rng))
        elif action == "rename":
            rng.choice(files).rename(shop.inbox / f"renamed-{step}.csv")
        elif action == "copy":
            shutil.copy(rng.choice(files), shop.inbox / f"copy-{step}.csv")
        elif action == "delete":
            rng.choice(files).unlink()
        else:
            reading = {} if reading else {"date_order": "dmy"}
        named = dict(zip(shop.held("row"), shop.held("review_id"), strict=True))
        shop.read(**reading)

        expected = [text for branch in branches for text in branch.exported.values()]
        assert Counter(shop.held()) == Counter(expected), (step, action)
        now = dict(zip(shop.held("row"), shop.held("review_id"), strict=True))
        assert len({*now.values()}) == len(now)
        assert named.items() <= now.items(), (step, action)
