"""The accuracies that the two papers print, in percent. They are shown beside ours, never as ours.

Aspect and sentiment: Huang et al. (2020), tables 3 and 4, on corpora that are not public. Target:
the co-attention paper's table 2, with GloVe vectors.
"""

_DATASETS = ("restaurant", "laptop", "twitter")
_ACCURACY: dict[str, dict[str, tuple[float, ...]]] = {
    "aspect": {
        "CosSim": (61.43, 53.84),
        "ABAE": (67.34, 59.84),
        "CAt": (66.30, 57.95),
        "W2VLDA": (70.75, 64.94),
        "BERT": (72.98, 67.52),
        "paper-no-joint": (81.03, 69.71),
        "paper-no-self-training": (82.90, 70.36),
        "paper": (83.83, 71.01),
    },
    "sentiment": {
        "CosSim": (70.14, 68.73),
        "W2VLDA": (74.32, 71.06),
        "BERT": (77.48, 69.71),
        "paper-no-joint": (78.07, 72.31),
        "paper-no-self-training": (79.16, 73.29),
        "paper": (81.96, 74.59),
    },
    "target": {
        "SVM": (80.16, 70.49, 63.40),
        "TD-LSTM": (78.00, 71.83, 66.62),
        "AE-LSTM": (76.60, 68.90),
        "ATAE-LSTM": (77.20, 68.70),
        "MemNet": (78.16, 70.33, 68.50),
        "IAN": (78.60, 72.10),
        "RAM": (80.23, 74.49, 69.36),
        "paper": (80.35, 73.20, 71.68),
    },
}


def published_accuracy(system: str, dataset: str, task: str) -> float | None:
    return dict(zip(_DATASETS, _ACCURACY.get(task, {}).get(system, ()), strict=False)).get(dataset)
