"""The closing summaries of the pipeline's commands."""

from collections.abc import Iterable, Mapping
from textwrap import shorten
from typing import Any

from rich.console import Console

from absa_pipeline.flows.cli.commands._scores import print_evaluation
from absa_pipeline.flows.cli.commands._tables import print_table
from absa_pipeline.flows.cli.terminal import plain

QUOTED_CHARS = 160


def print_facts(console: Console, facts: Mapping[str, object]) -> None:
    """Paths and commands stay on one line, so that they can be copied."""
    console.print()
    for name, fact in facts.items():
        if fact is not None:
            console.print(plain(f"{name + ':':11} {fact}"), soft_wrap=True)


def print_examples(console: Console, trained: Mapping[str, Any]) -> None:
    console.print()
    console.print("The clearest opinions (+ praise, - complaint)", style="bold")
    for aspect, examples in trained["examples"].items():
        share = trained["profile"]["aspect_mix"][aspect]
        console.print(plain(f"{aspect}: {share:.0%} of the opinions"))
        for example in examples:
            sentence = plain(shorten(example["sentence"], QUOTED_CHARS, placeholder=" ..."))
            sentence.highlight_words(filter(None, [example["target"], example["opinion"]]), "bold")
            sign = "+" if example["sentiment"] == "positive" else "-"
            console.print(f"  {sign}", sentence, soft_wrap=True)
        if not examples:
            console.print("  None was found. Check this aspect with `absa seeds`.")


def print_complaints(
    console: Console, aspects: Iterable[Mapping[str, Any]], counted: int, given: int
) -> None:
    """One table for `analyze` and `report`, so that they cannot count one thing in two ways."""
    rows = [
        [
            it["aspect"],
            f"{it['negative']:,}",
            f"{100 * it['negative'] / max(counted, 1):.1f}",
            f"{it['negative'] / it['reviews']:.0%} of {it['reviews']:,}" if it["reviews"] else "-",
        ]
        for it in sorted(aspects, key=lambda it: (-it["negative"], it["aspect"]))
    ]
    header = ["aspect", "reviews that complain", "per 100", "of those that mention it"]
    print_table(console, f"Counted {counted:,} of {given:,} reviews", header, rows)


def print_opinions(console: Console, tally: Mapping[str, Any]) -> None:
    print_complaints(console, tally["complaints"], tally["counted"], tally["reviews"])
    statuses = ", ".join(f"{count:,} {name}" for name, count in tally["statuses"].items())
    console.print(f"{tally['rows']:,} rows: {statuses}")


def print_run(console: Console, result: Mapping[str, Any], more: Mapping[str, object]) -> None:
    print_examples(console, result["train"])
    print_opinions(console, result["analyze"])
    print_evaluation(console, result["train"])
    print_languages(console, result["train"]["languages"])
    model = version_facts(result["train"])
    if not model["To promote"]:
        del model["Gate"]
    places = {
        "Report": result["report"],
        "Opinions": result["opinions"],
        "Damaged": result["analyze"]["rejects"],
        "Aspects": f"{result['aspects']} ({result['aspects_from']})",
    }
    print_facts(console, {**model, **places, **more})


def print_languages(console: Console, shares: Mapping[str, float]) -> None:
    found = ", ".join(f"{code} ({share:.0%} of the reviews)" for code, share in shares.items())
    console.print(plain(f"The model reads: {found}."))


def version_facts(version: Mapping[str, Any]) -> dict[str, object]:
    notes = [*version["aliases"], *([] if version.get("new_version", True) else ["not new"])]
    return {
        "Model": version["uri"] + (f" ({', '.join(notes)})" if notes else ""),
        "Gate": version["decision"] and f"{version['decision']}. {version['reason']}",
        "To promote": version.get("promote_with"),
        "Rescored": version.get("dataset"),
    }
