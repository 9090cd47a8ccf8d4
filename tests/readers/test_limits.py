"""Input past a limit is refused by a process that has little memory and time."""

import gzip
import json
import subprocess
import sys
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from absa_core import limits, read_reviews

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")

CAPPED = """
import json, resource, sys
from absa_core import InputError, read_reviews
from absa_core.readers.aspects import read_seeds
from absa_core.readers.labels.labelled import read_labelled
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
answers = {}
for path in sys.argv[1:]:
    try:
        {"yaml": read_seeds, ".xml": read_labelled}.get(path[-4:], read_reviews)(path)
    except InputError as error:
        answers[path] = str(error)
print(json.dumps(answers))
"""


def text(content):
    return lambda path: path.write_text(content())


def gzip_bomb(path):
    path.write_bytes(gzip.compress(b"Good soup\n" * (limits.MIB // 10)) * 4096)


def zip_bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=4) as archive:
        archive.writestr("r.txt", b"Good soup\n" * 14 * limits.MIB)


def parquet_bomb(path):
    one_text = pa.DictionaryArray.from_arrays(pa.repeat(0, 100_000), ["soup " * 200_000])
    pq.write_table(
        pa.table({"text": one_text}), path, store_schema=False, dictionary_pagesize_limit=2**24
    )


def one_string_in_many_cells(path):
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet().write_column(0, 0, ["text", *["soup " * 6000] * 6000])


def workbook(change):
    def write(path):
        book = openpyxl.Workbook()
        for row in (["text"], ["Good soup"]):
            book.active.append(row)
        book.save(path)
        with zipfile.ZipFile(path) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        members["xl/worksheets/sheet1.xml"] = change(members["xl/worksheets/sheet1.xml"])
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=4) as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return write


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(20))
PAST_A_LIMIT = {
    "row.csv": (text(lambda: "id,text\n1," + "x" * 9 * limits.MIB + "\n"), "8 MiB"),
    "row.txt": (text(lambda: "x" * 9 * limits.MIB), "8 MiB"),
    "row.json": (text(lambda: '[{"text": "' + "x" * 9 * limits.MIB + '"}]'), "8 MiB"),
    "wide.csv": (text(lambda: "Title\n" + "text," * 100_000 + "\n"), "limit of 2,000"),
    "wide.jsonl": (
        text(lambda: "".join(f'{{"k{n}": 1}}\n' for n in range(9999))),
        "limit of 2,000",
    ),
    "deep.jsonl": (text(lambda: '{"a":' * 40 + "1" + "}" * 40), "32 levels"),
    "deep.json": (text(lambda: "[" * 1_000_000), "32 levels"),
    "deep.xml": (text(lambda: "<a>" * 1_000_000), "32 levels"),
    "deep.yaml": (text(lambda: "aspects: " + "[" * 100_000), "32 levels"),
    "loop.yaml": (text(lambda: "aspects: &a [*a]"), "32 levels"),
    "laughs.yaml": (text(lambda: LAUGHS), "aliases"),
    "large.yaml": (text(lambda: "#" * limits.MIB), "over the limit"),
    "aspects.yaml": (text(lambda: f"aspects: {[f'a{n}' for n in range(101)]}"), "limit of 100"),
    "seeds.yaml": (text(lambda: f"aspects: {{food: {list(range(501))}}}"), "limit of 500"),
    "bomb.txt.gz": (gzip_bomb, "when decompressed"),
    "bomb.zip": (zip_bomb, "when decompressed"),
    "shared.xlsx": (one_string_in_many_cells, "when decompressed"),
    "bomb.parquet": (parquet_bomb, "when decompressed"),
    "bomb.xlsx": (workbook(lambda xml: xml + b" " * 130 * limits.MIB), "when decompressed"),
    "far.xlsx": (
        workbook(lambda xml: xml.replace(b'<row r="2"', b'<row r="999999999"')),
        "1,048,576",
    ),
    "entities.xlsx": (
        workbook(lambda xml: b'<!DOCTYPE a [<!ENTITY a "b">]>' + xml),
        "EntitiesForbidden",
    ),
}


def test_each_limit_is_named_in_its_refusal(tmp_path):
    for name, (write, _) in PAST_A_LIMIT.items():
        write(tmp_path / name)
    command = [sys.executable, "-c", CAPPED, *(str(tmp_path / name) for name in PAST_A_LIMIT)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    answers = json.loads(done.stdout)
    for name, (_, limit) in PAST_A_LIMIT.items():
        assert limit in answers.get(str(tmp_path / name), f"{name} was accepted")


def test_a_long_review_below_the_row_limit_is_read_whole(saved):
    review = "Good soup.\n" * 500_000
    assert read_reviews(saved(f'id,text\na,"{review}"\nb,Fine\n'))["text"].to_pylist() == [
        review,
        "Fine",
    ]


def test_quotes_that_never_close_are_read_in_one_pass(saved):
    with pytest.warns(match="20,000 of 20,000 rows are damaged"):
        read_reviews(saved("id,text\n" + 'a",b,"c\n' * 20_000), separator=",", skip_damaged=True)
