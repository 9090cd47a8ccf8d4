"""Where the transformer student starts, and how it learns."""

from dataclasses import dataclass, replace
from typing import Self

from absa_core.config import Schedule, Settings, StudentSettings
from absa_core.networks.checkpoints import Adapter


@dataclass(frozen=True, slots=True)
class StudentPlan:
    """`kept` is the share of what it learns that it keeps."""

    start: Adapter
    settings: StudentSettings
    schedule: Schedule
    kept: float

    @classmethod
    def of(cls, settings: Settings, encoder: Adapter) -> Self:
        """`encoder` is the teachers' bi-encoder."""
        own, schedule = settings.english_student, settings.student_training
        if not own.adapter or encoder.file != Adapter.named("english").file:
            return cls(encoder, settings.student, schedule, 1.0)
        examples = max(1, round(own.examples * schedule.max_epoch_examples))
        return cls(
            Adapter.named(own.adapter, own.model),
            replace(settings.student, layers=own.layers),
            replace(schedule, rate=own.rate * schedule.rate, max_epoch_examples=examples),
            own.kept,
        )
