import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from rich.console import Console

from absa_core.audit.corrections import Corrections
from absa_core.audit.stage import with_corrections
from absa_core.evaluation.by_aspect import compare, f1, tally_by_aspect
from absa_core.evaluation.opinions import Found, score_opinions
from absa_core.readers.labels.audit_sheet import COLUMNS, Checked
from absa_core.readers.labels.labelled import read_labelled
from absa_core.records import Label
from absa_core.training.graph import LocalRunner
from absa_pipeline.flows.cli.commands import _scores, learn
from tests import synthetic
from tests.commands import absa, recomputed, write_export

GOOD, BAD, RUDE = Label("food", "positive"), Label("food", "negative"), Label("service", "negative")


def shown(show, result):
    console = Console(width=80)
    with console.capture() as capture:
        show(result, console)
    return " ".join(capture.get().split())


def test_the_aspects_add_up_to_the_leading_score():
    gold = [[GOOD, RUDE], [BAD], [], [GOOD, GOOD], [Label("food")]]
    said = [[GOOD], [GOOD], [RUDE], [GOOD], [BAD]]
    tallies = tally_by_aspect(gold, said, ["food", "service", "drinks"])
    assert tallies["food"] == {"labelled": 3, "found": 3, "right": 2, "wrong": [1]}
    scored = score_opinions(gold, [[Found(it, 1, 1) for it in row] for row in said])
    assert f1(tallies.values()) == pytest.approx(scored.metrics["aspect_sentiment_f1"])


def test_a_change_that_chance_could_make_is_not_called_a_gain_or_a_loss():
    gold = [[GOOD]] * 10 + [[RUDE]] * 10
    old, new = [[BAD]] * 8 + gold[8:], gold[:18] + [[]] * 2
    change = compare(*(tally_by_aspect(gold, it, ["food", "service", "wine"]) for it in (old, new)))
    words = shown(lambda it, console: _scores.print_change(console, it), change)
    assert "from 60.0 to 94.7 It is better, maybe by chance: 8 sentences" in words
    assert "food 20.0 100.0 8 0 better service 100.0 88.9 0 2 worse, maybe by chance" in words
    assert "wine - - 0 0 the same" in words


def test_corrections_join_other_labels_and_win_over_them(tmp_path):
    labels = synthetic.write_labelled(tmp_path / "labels.jsonl", 5, kind="opinions")
    first, *others = read_labelled(labels).texts
    corrections = Corrections(tmp_path / "kept")
    corrections.keep([Checked("teach", first.text, (RUDE,), ""), Checked("measure", "Hm.", (), "")])
    joined = read_labelled(with_corrections(LocalRunner(tmp_path, 1, "cpu"), labels, corrections))
    assert (list(joined.texts[:-1]), joined.texts[-1].labels) == (others, (RUDE,))


def write_checked(path, **parts):
    blank = dict.fromkeys(COLUMNS, "") | {"model_aspect": "no aspect"}
    rows = [
        blank | {"part": part, "text": text, "aspect": it.aspect, "sentiment": it.sentiment}
        for part, texts in parts.items()
        for text, labels in texts.items()
        for it in labels or [Label("no aspect")]
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_one_command_keeps_retrains_compares_and_reports(trained, workspace, tmp_path):
    review = synthetic.reviews(1)[0]["text"].partition(". ")[0] + "."
    teach = {it.text: it.labels for it in synthetic.labelled(40, 1, "opinions").texts}
    checked = write_checked(tmp_path / "checked.jsonl", teach=teach | {review: [RUDE]})
    command = ["learn", checked, "--name", "cafe", "--out", tmp_path / "out"]
    result = absa(workspace, *command)

    assert (result["before"], result["train"]["uri"]) == ("models:/cafe/1", "models:/cafe/3")
    assert not {"ingest", "embed"} & set(recomputed(result["train"]))
    overall = result["change"]["overall"]
    for side, model in (("f1_before", trained.first), ("f1_after", result["train"])):
        assert overall[side] == pytest.approx(model["scores"]["aspect_sentiment_f1"]["value"])
    opinions = pq.read_table(result["opinions"], filters=[("sentence", "=", review)])
    assert set(opinions["aspect"].to_pylist()) == {"service"}
    assert result["scored_by"] in Path(result["report"]).read_text()
    assert "By aspect" in shown(learn.show, result)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"teach": {"Rude.": [Label("servce", "negative")]}}, "'servce', but the aspects are"),
        ({"measure": {"Rude.": [RUDE]}, "teach": {"Hello.": []}}, "nothing to learn from"),
    ],
)
def test_a_file_that_cannot_teach_is_not_kept(workspace, tmp_path, parts, message):
    checked = write_checked(tmp_path / "checked.jsonl", **parts)
    assert message in absa(workspace, "learn", checked, "--name", "cafe", status=2)["error"]
    assert not Corrections(workspace / "corrections" / "cafe").read()


@pytest.mark.slow
def test_a_project_learns_and_its_dataset_follows(workspace, project, tmp_path):
    write_export(project.with_name("inbox") / "a.csv", synthetic.reviews(1000))
    texts = list(
        {it.text: it.labels for it in synthetic.labelled(120, 1, "opinions").texts}.items()
    )
    checked = write_checked(tmp_path / "a.jsonl", teach=dict(texts[:40]), measure=dict(texts[40:]))
    result = absa(workspace, "learn", checked, "--project", project)
    assert result["train"]["measured_on"].endswith("measure.jsonl")
    assert result["change"]["aspects"].keys() == synthetic.SEEDS.aspects.keys()
    assert result["scored_by"] in Path(result["report"]).read_text()
