"""The benchmark's pictures. Each is drawn only if there are results for it."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

from matplotlib.figure import Figure

from absa_core.benchmarks.plan import CURVE, DATASETS, SYSTEMS
from absa_core.benchmarks.results import Row

# Ours are red, and differ by their marker; baselines are dots, and differ by their colour.
_OURS, _BASELINES = cycle(["C3v", "C3^", "C3s", "C3*"]), cycle(f"C{n}o" for n in "012456789")
_STYLES = {system.name: next(_OURS if system.recipe else _BASELINES) for system in SYSTEMS}


def draw(results: Sequence[Row], folder: Path) -> None:
    if rows := [row for row in results if row["dataset"] in {it.name for it in DATASETS}]:
        _accuracy_against_speed(rows).savefig(folder / "accuracy-speed.png", dpi=110)
    if rows := [row for row in results if row["dataset"] == CURVE.name]:
        _seed_words(rows).savefig(folder / "seed-words.png", dpi=110)


def _accuracy_against_speed(rows: Sequence[Row]) -> Figure:
    panels = list(dict.fromkeys((row["task"], row["dataset"]) for row in rows))
    across = min(len(panels), 2)
    down = -(-len(panels) // across)
    figure = Figure(figsize=(7 * across, 3.5 * down), layout="constrained")
    for place, panel in enumerate(sorted(panels), 1):
        axes = figure.add_subplot(down, across, place)
        for row in rows:
            if (row["task"], row["dataset"]) == panel:
                point, style = (row["per_second"], row["accuracy"]), _STYLES[row["system"]]
                axes.errorbar(*point, yerr=row["accuracy_sd"], fmt=style, label=row["system"])
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize="small", frameon=False)
        unit = "targets" if panel[0] == "target" else "sentences"
        axes.set(title=": ".join(panel), xlabel=f"{unit} a second", ylabel="accuracy (%)")
        axes.set_xscale("log")
        axes.margins(0.25, 0.15)
    return figure


def _seed_words(rows: Sequence[Row]) -> Figure:
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    for system in dict.fromkeys(row["system"] for row in rows):
        own = [row for row in rows if row["system"] == system]
        words, f1, spread = (
            [row[name] or 0 for row in own] for name in ("seed_words", "macro_f1", "macro_f1_sd")
        )
        axes.errorbar(words, f1, yerr=spread, marker="o", label=system)
    axes.set(xlabel="seed words for each aspect, with its name", ylabel="aspect macro-F1 (%)")
    axes.set(title=CURVE.corpus, xticks=CURVE.seed_words)
    axes.legend()
    return figure
