"""The baselines by name."""

from absa_core.benchmarks.baselines import (
    abae,
    ae_lstm,
    atae_lstm,
    bert,
    cat,
    cossim,
    ian,
    memnet,
    ram,
    svm,
    td_lstm,
    teachers,
    w2vlda,
)
from absa_core.benchmarks.baselines.interface import Baseline
from absa_core.benchmarks.baselines.seed_task import SeedTask
from absa_core.benchmarks.baselines.target_task import Target, TargetTask

FROM_SEEDS: dict[str, Baseline[SeedTask, str]] = {
    "CosSim": cossim,
    "ABAE": abae,
    "CAt": cat,
    "W2VLDA": w2vlda,
    "BERT": bert,
    "teachers": teachers,
}
FROM_TARGETS: dict[str, Baseline[TargetTask, Target]] = {
    "SVM": svm,
    "TD-LSTM": td_lstm,
    "AE-LSTM": ae_lstm,
    "ATAE-LSTM": atae_lstm,
    "MemNet": memnet,
    "IAN": ian,
    "RAM": ram,
}
