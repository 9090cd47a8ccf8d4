"""The stage that draws the topics, as JASen's paper does."""

from pathlib import Path

from absa_core.common.stage import Job, Report

PLOT_FILE = "topics-pca.png"


def plot(job: Job, model: Path) -> Report:
    """Draw the topic vectors on their first two principal components."""
    import numpy as np
    from matplotlib.figure import Figure

    from absa_core.inference.model import load

    names, vectors = load(model).topic_vectors()
    centred = vectors - vectors.mean(axis=0)
    points = centred @ np.linalg.svd(centred, full_matrices=False).Vh[:2].T
    figure = Figure(figsize=(9, 7), layout="constrained")
    axes = figure.subplots()
    axes.scatter(points[:, 0], points[:, 1])
    for name, point in zip(names, points, strict=True):
        axes.annotate(name, point, xytext=(4, 4), textcoords="offset points", parse_math=False)
    axes.set(title="Topics", xlabel="first component", ylabel="second component")
    axes.margins(0.15)
    figure.savefig(job.out / PLOT_FILE, dpi=110)
    return Report()
