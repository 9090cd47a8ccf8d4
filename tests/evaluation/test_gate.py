import pyarrow as pa
import pytest

from absa_core.evaluation.gate import judge, paired_test
from absa_core.records import Label, LabelledSet, LabelledText
from tests.commands import absa, registry_of

TEXTS = ["a review"] * 200


class Fixed:
    """Says of the review at each place what it was told to."""

    def __init__(self, says, aspects=("food", "service"), seeds="same"):
        self.says, self.aspects, self.manifest = says, aspects, {"seeds": seeds}

    def analyze(self, texts):
        names = ("row", "aspect", "sentiment")
        rest = {"target_start": 0, "target_end": 1, "aspect_score": 1, "sentiment_score": 1}
        return pa.Table.from_pylist(
            [dict(zip(names, (n, *self.says(n)), strict=True), **rest) for n in range(len(texts))]
        )

    def classify(self, texts):
        """Always right, whatever `analyze` says."""
        aspects, sentiments = zip(*map(usual, range(len(texts))), strict=True)
        return pa.table({"aspect": aspects, "sentiment": sentiments})

    def predict_targets(self, texts, starts, ends):
        return self.classify(texts)["sentiment"].to_pylist()


def usual(n):
    return "food" if n % 5 else "service", "positive" if n % 7 else "negative"


@pytest.mark.parametrize(
    ("challenger", "decision", "named"),
    [
        (Fixed(lambda n: usual(n if n % 20 else 1)), "promoted", "95% of aspects"),
        (Fixed(lambda n: ("food", usual(n)[1])), "refused", "aspect 'service' collapsed"),
        (Fixed(lambda n: (usual(n)[0], "positive")), "refused", "sentiment 'negative' collapsed"),
        (Fixed(lambda n: usual(n + 1)), "refused", "60% of aspects"),
        (Fixed(usual, seeds="edited"), "held", "100% of aspects"),
        (Fixed(usual, aspects=("food", "price")), "held", "Compared on food."),
    ],
)
def test_without_labels_agreement_and_collapse_decide(challenger, decision, named):
    verdict = judge(Fixed(usual), challenger, TEXTS, None)
    assert verdict.decision == decision
    assert named in verdict.reason


def swapped(n):
    return usual(n)[0], "negative" if n % 7 else "positive"


def labels(kind="sentences"):
    def label(n):
        return Label(None, usual(n)[1], 0, 1) if kind == "targets" else Label(*usual(n))

    return LabelledSet(kind, tuple(LabelledText("a review", (label(n),)) for n in range(60)))


@pytest.mark.parametrize("texts", [TEXTS, []])
@pytest.mark.parametrize(
    ("kind", "first"),
    [
        ("sentences", "F1 of aspect and sentiment"),
        ("opinions", "F1 of aspect and sentiment"),
        ("targets", "F1 of target and sentiment"),
    ],
)
def test_swapped_sentiments_pass_with_no_kind_of_labels(kind, first, texts):
    verdict = judge(Fixed(usual), Fixed(swapped), texts, labels(kind))
    assert verdict.decision == "refused"
    assert verdict.reason.startswith(f"Failed: {first}")
    assert "agreement on sentiments" in verdict.reason


@pytest.mark.parametrize(("seeds", "decision"), [("same", "refused"), ("edited", "held")])
def test_labels_that_show_no_difference_do_not_excuse_disagreement(seeds, decision):
    challenger = Fixed(lambda n: usual(n) if n < 140 else swapped(n), seeds=seeds)
    verdict = judge(Fixed(usual), challenger, TEXTS, labels())
    assert verdict.decision == decision
    assert (
        "Failed: agreement on sentiments. The F1 of aspect and sentiment is 100.0" in verdict.reason
    )


def test_a_challenger_that_the_labels_prove_better_may_disagree():
    half_wrong = Fixed(lambda n: swapped(n) if n % 2 else usual(n))
    verdict = judge(half_wrong, Fixed(usual), TEXTS, labels())
    assert verdict.decision == "promoted"
    assert verdict.reason.startswith("The F1 of aspect and sentiment is 100.0, the champion's 50.0")
    assert "Agrees with the champion on 50% of sentiments" in verdict.reason


@pytest.mark.parametrize(
    ("alike", "decision", "shown"), [(3999, "refused", 79.9), (4000, "promoted", 80)]
)
def test_a_share_under_its_floor_is_not_rounded_up_to_it(alike, decision, shown):
    challenger = Fixed(lambda n: usual(n) if n < alike else swapped(n))
    verdict = judge(Fixed(usual), challenger, ["a review"] * 5000, None)
    assert verdict.decision == decision
    assert f"{shown}% of sentiments (needs 80%)" in verdict.reason


def test_nothing_to_compare_on_promotes_nothing():
    assert judge(Fixed(usual), Fixed(usual), [], None).decision == "held"


@pytest.mark.parametrize(
    ("won", "lost", "items", "passes"),
    [
        (0, 0, 100, True),
        (9, 10, 100, True),
        (30, 2, 100, True),
        (1, 5, 100, False),
        (2, 12, 5000, False),
    ],
)
def test_the_paired_test_refuses_a_sure_loss_and_a_large_one(won, lost, items, passes):
    same = [True] * (items - won - lost)
    before, after = [False] * won + [True] * lost, [True] * won + [False] * lost
    assert paired_test("aspect", before + same, after + same).passed == passes


def test_a_worse_challenger_is_refused_and_the_reason_is_stored(trained, workspace):
    assert trained.swapped["promote_with"] == "absa models promote cafe 2"
    champion, challenger = absa(workspace, "models", "list")["models"]
    assert (champion["aliases"], challenger["aliases"]) == (["champion"], ["challenger"])
    assert challenger["decision"] == "refused"
    assert "Failed: F1 of aspect and sentiment" in challenger["reason"]
    with registry_of(workspace) as registry:
        assert {"inputs", "seeds", "settings", "device"} <= registry.versions("cafe")[1].tags.keys()


def test_a_rollback_restores_the_champion_and_a_rerun_does_not_undo_it(trained, workspace):
    assert (
        "nothing to roll back" in absa(workspace, "models", "rollback", "cafe", status=2)["error"]
    )
    promoted = absa(workspace, "models", "promote", "cafe", "--reason", "On purpose.")
    assert (promoted["version"], promoted["aliases"]) == (2, ["champion"])
    assert promoted["reason"].endswith("On purpose.")
    assert absa(workspace, "models", "rollback", "cafe")["version"] == 1
    again = trained.train(workspace, aspects="swapped.yaml")
    assert (again["decision"], again["aliases"]) == ("rolled back", [])


def test_a_better_model_from_elsewhere_becomes_champion(trained, workspace):
    def register(folder, *more):
        return absa(workspace, "models", "register", trained.folder / folder, "--name", "b", *more)

    first = register("swapped")
    assert first["scores"] == trained.swapped["scores"]
    assert register("model")["decision"] == "held"
    better = register("model", "--eval", trained.folder / "labelled.jsonl")
    assert (better["version"], better["aliases"]) == (2, ["champion"])
    with registry_of(workspace) as registry:
        assert (
            registry.store.client.get_run(first["mlflow_run"]).data.metrics["embed.local_loss"] > 0
        )
