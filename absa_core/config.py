"""Settings, and the recipes that name sets of them."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import asdict, field
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, ValidationError
from pydantic.dataclasses import dataclass

from absa_core.errors import InputError

_STRICT = ConfigDict(extra="forbid", allow_inf_nan=False)
Count = Annotated[int, Field(ge=0)]
Size = Annotated[int, Field(ge=1)]
Weight = Annotated[float, Field(ge=0)]
Rate = Annotated[float, Field(ge=0, lt=1)]
Share = Annotated[float, Field(ge=0, le=1)]


@dataclass(frozen=True, config=_STRICT)
class TextSettings:
    languages: str = ""
    """ISO 639-1 codes with commas between them. If there are none, they are found."""
    max_foreign_share: Share = 0.05
    """Up to this share of other languages, a corpus gets the English models."""
    english_rules: Annotated[int, Field(ge=1, le=2)] = 1
    min_sentences: Size = 100


@dataclass(frozen=True, config=_STRICT)
class TeacherSettings:
    """An adapter is a shipped one's name or a file. Its `_model` is a folder with a copy of the
    pretrained model that it fits. With no `encoder`, JASen's topics teach the papers' networks.
    """

    encoder: str = ""
    multilingual_encoder: str = "multilingual"
    encoder_model: str = ""
    preview: str = "preview"
    """A quicker bi-encoder, with which `absa seeds` reads while you wait."""
    preview_model: str = ""
    plain_encoder: str = "intfloat/e5-small-v2"
    multilingual_plain_encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    """Each is a hub name or a folder, and is used with no adapter."""
    judge: str = ""
    judge_model: str = ""
    judge_languages: str = "en"
    sample: Size = 10_000
    """The sentences that the encoders read, and the transformer student learns from."""
    sentences: Size = 2_500
    """Those of them that the judge reads."""
    drawn_share: Share = 0.25
    """Of those, the share that is drawn by chance. The rest are the encoders' least sure."""
    labelled_sentences: Size = 1_000
    balance: Share = 0.75
    """How far rare aspects are favoured: at 1, all get as many sentences."""
    min_asked: Share = 0.05
    max_asked: Size = 3


@dataclass(frozen=True, config=_STRICT)
class LanguageModelSettings:
    """A teacher behind an OpenAI-compatible endpoint. It is off while `url` is empty."""

    url: str = ""
    model: str = ""
    sentences: Size = 1_000
    max_tokens: Size = 1_500_000
    """The budget of one training, for questions and answers together."""
    max_answer_tokens: Size = 500
    examples: Count = 8
    temperature: Weight = 0.0
    parallel: Annotated[int, Field(ge=1, le=64)] = 4
    timeout_seconds: Annotated[float, Field(gt=0, le=3600)] = 120
    retries: Annotated[int, Field(ge=0, le=20)] = 4


@dataclass(frozen=True, config=_STRICT)
class CombineSettings:
    """The weights of the teachers' logits, fitted on the dev sets. docs/method.md says how."""

    judge: Weight = 0.45
    encoder: Weight = 0.3
    nearness: Weight = 0.67
    topics: Weight = 0.13
    bias: float = -1.54
    unjudged_encoder: Weight = 0.75
    unjudged_nearness: Weight = 1.0
    unjudged_topics: Weight = 0.18
    unjudged_bias: float = -1.8
    shift: float = 0.5
    sharpness: Weight = 1.5
    """The sum is shifted and then scaled, since a student is less sure than its teachers."""
    judge_sentiment: Weight = 0.42
    encoder_sentiment: Weight = 0.35
    unjudged_sentiment: Weight = 0.7
    ratings: Weight = 1.5
    leanings: Weight = 2.5
    topic_scale: Weight = 5.0
    topic_half_trust: Count = 20_000
    """With so many words in the corpus, its topics count half."""
    hints: Weight = 0.8
    """The weight of the topics in `classify`, for a model that learnt from no labels."""
    label_offset: Weight = 0.7
    label_reach: Weight = 3.0
    label_trust: Weight = 0.3
    """How far labels may shift an aspect, sentences like theirs, and the teachers' weights."""


@dataclass(frozen=True, config=_STRICT)
class StudentSettings:
    layers: Size = 8
    rank: Size = 16
    kept: Share = 0.85
    """The share of what its adapters learnt that it keeps. The rest is mostly teachers' errors."""
    passes: Size = 2
    """How often a sample that is too small to fill an epoch is read in one, at most."""
    label_repeats: Size = 3
    balance: Share = 0.6
    """How far sentences of rare aspects are repeated: at 1, all aspects get as many steps."""
    judged_weight: Weight = 2.5
    """Of a sentence that the judge read, beside one that it did not."""
    paired: Share = 0.5
    """The share of a batch that is joined in pairs, to teach sentences with several opinions."""
    contrasts: Count = 10
    """Further pairs in each batch, of short sentences that surely praise or blame."""
    word_weight: Weight = 0.7
    """Of a word's loss, beside its sentence's."""
    output_scale: Weight = 6.0
    """The output layer learns so many times as fast as the adapters."""


@dataclass(frozen=True, config=_STRICT)
class CalibrationSettings:
    coverage: Weight = 1.5
    """The weight of the share of judging sentences that judge a listed aspect."""
    share: Weight = 0.1
    """The weight of the log of an aspect's share of the sentences."""
    named: Weight = 7.0
    usual_named: Share = 0.81
    """The weight of the share of named targets that are listed, less its usual value."""
    half_targets: Size = 50
    max_named: Weight = 0.7
    vague: Weight = 1.0
    usual_sureness: Share = 0.85
    """The weight of how far the teachers are less sure than that of an aspect's sentences."""
    bias: float = -1.0
    max_shift: Weight = 0.4
    prior_opinions: Size = 5
    half_labels: Size = 100
    """With so many labelled sentences, the shifts count half."""
    lift: Weight = 4.0
    """The weight of how far the judge's F1 on the user's labels falls short of the usual."""
    usual_f1: Share = 0.74


@dataclass(frozen=True, config=_STRICT)
class CascadeSettings:
    transformer_share: Share | None = None
    """Of sentences like the corpus's, the share that the CNN hands on to the transformer."""
    english_share: Share = 0.24
    multilingual_share: Share = 0.28
    """These hold if `transformer_share` is not set."""
    transformer_only_below: Count = 15_000
    """A corpus of fewer sentences needs no haste, so the transformer reads them all."""
    training_share: Share = 0.5
    """Where a CNN has to be trained too, the transformer gets this share of its examples."""


@dataclass(frozen=True, config=_STRICT)
class CnnSettings:
    dimensions: Size = 64
    hidden: Size = 128
    """Of the layer that makes the words' vectors. They are stored, so it costs scoring nothing."""
    maps: Size = 96
    words: Size = 24_000
    sentences: Size = 24_000
    drawn_share: Share = 0.4
    """Of those, the share that is drawn by chance. The rest are a first CNN's least sure."""
    first_epochs: Size = 2
    primer_share: Weight = 0.2
    """So many again are the primer's, whose wishes, sarcasm and denials are rare in a corpus."""
    dropout: Rate = 0.0
    word_dropout: Rate = 0.03
    leanings: Weight = 2.0
    """How far the leanings of a sentence's words move the transformer's sentiment."""


@dataclass(frozen=True, config=_STRICT)
class PhraseSettings:
    min_count: Size = 10
    max_words: Size = 4
    min_concordance: Share = 0.45
    max_nested_share: Share = 0.8


@dataclass(frozen=True, config=_STRICT)
class TopicSettings:
    dimensions: Size = 100
    window: Size = 5
    negatives: Size = 5
    min_count: Size = 2
    max_terms: Size = 60_000
    subsample: Weight = 1e-3
    rate: Weight = 0.025
    warm_up_epochs: Count = 2
    epochs: Size = 5
    min_epoch_tokens: Count = 500_000
    document: Literal["review", "sentence"] = "review"
    document_weight: Weight = 1.0
    topic_weight: Weight = 1.0
    topic_interval: Size = 400
    grown_seeds: Count = 0
    joint: bool = True


@dataclass(frozen=True, config=_STRICT)
class Schedule:
    epochs: Size = 1
    batch_size: Size = 128
    rate: Weight = 0.003
    optimiser: Literal["adam", "muon", "rmsprop", "sgd"] = "adam"
    min_epoch_steps: Size = 50
    max_epoch_examples: Size = 60_000
    matrix_step: Weight = 1.0
    matrix_decay: Weight = 0.0
    """With `muon`, the inner matrices' step beside Adam's, and how fast they shrink."""


@dataclass(frozen=True, config=_STRICT)
class ClassifierSettings:
    min_width: Size = 2
    max_width: Size = 4
    maps: Size = 20
    dropout: Rate = 0.0
    word_dropout: Rate = 0.05
    self_train_rounds: Count = 3
    self_train_tolerance: Share = 0.001
    self_train_balance: Share = 0.5

    @property
    def widths(self) -> range:
        return range(self.min_width, max(self.min_width, self.max_width) + 1)


@dataclass(frozen=True, config=_STRICT)
class EncodeSettings:
    """The encoder of single words, for `train_targets`: a hub name or a folder, or none.

    The three settings after its prefix are accepted, and have no effect.
    """

    encoder: str = ""
    encoder_prefix: str = "query: "
    sentiment_model: str = ""
    encoder_tokens: Size = 300_000
    sentiment_sentences: Size = 2_500
    encoder_words: Size = 12_000


@dataclass(frozen=True, config=_STRICT)
class TeachSettings:
    temperature: Weight = 10
    prior_weight: Weight = 1.0
    aspect_context: Weight = 0.5
    sentiment_context: Weight = 2.0
    max_sentences: Size = 120_000
    encoder_dimensions: Size = 156


@dataclass(frozen=True, config=_STRICT)
class TaggerSettings:
    width: Size = 5
    maps: Size = 96
    word_dropout: Rate = 0.05


@dataclass(frozen=True, config=_STRICT)
class AttentionSettings:
    context_words: Size = 14
    target_words: Size = 4
    rank: Size = 300
    convolution_maps: Count = 0
    focus: Weight = 2.0
    l2: Weight = 2e-4
    dropout: Rate = 0.3
    word_dropout: Rate = 0.05
    patience: Size = 10


@dataclass(frozen=True, config=_STRICT)
class TargetTeacherSettings:
    """For `train_targets`. With an empty `model`, the network learns from the labels alone."""

    model: str = ""
    trained_layers: Size = 4
    transfer_tokens: Size = 250_000


@dataclass(frozen=True, config=_STRICT)
class DecodeSettings:
    """From logits to opinions. Those of a stored model are in its manifest."""

    aspect_scale: Weight = 1.0
    """Of an aspect's logit. Under 1, it makes scores less sure."""
    aspects_capped: bool = False
    """No aspect is then judged more surely than the sentence judges anything at all."""
    question_shift: float = 0.0
    """Added to the aspects' logits in a question, which more often asks than judges."""
    min_aspect_score: Share = 0.45
    min_tone_score: Share = 0.0
    """The chance that a sentence with no aspect both judges something, and has that tone."""
    min_word_logit: float = -0.5
    min_link_logit: float = -3.0
    """How weakly a target may be tied to its likeliest aspect, if the sentence judges that."""
    max_opinion_words: Size = 8
    distance_penalty: Weight = 0.25
    """For each word between a target and its opinion words, in log probability."""
    target_sentiment_weight: Share = 0.75
    """A target's own say in its sentiment, where its aspect has several targets."""
    cnn_weight: Share = 0.0
    """The say that the CNN keeps in a sentence that the transformer reads again."""
    doubt_by_word: bool = False
    """The transformer's time goes by the word, so a short sentence is handed on more readily."""
    neutral_bias: float = 0.0
    mention_logit: float = -1.5
    """How readily `predict_targets` calls a word neutral that is no opinion's target."""


@dataclass(frozen=True, config=_STRICT)
class Settings:
    recipe: str
    text: TextSettings = field(default_factory=TextSettings)
    teachers: TeacherSettings = field(default_factory=TeacherSettings)
    language_model: LanguageModelSettings = field(default_factory=LanguageModelSettings)
    combine: CombineSettings = field(default_factory=CombineSettings)
    student: StudentSettings = field(default_factory=StudentSettings)
    student_training: Schedule = field(
        default=Schedule(
            epochs=2,
            batch_size=16,
            rate=0.0012,
            optimiser="muon",
            min_epoch_steps=15,
            max_epoch_examples=3_500,
            matrix_step=1.5,
        )
    )
    cnn: CnnSettings = field(default_factory=CnnSettings)
    cnn_training: Schedule = field(
        default=Schedule(
            epochs=4,
            batch_size=2,
            rate=0.004,
            optimiser="muon",
            min_epoch_steps=150,
            matrix_step=3.0,
            matrix_decay=0.6,
        )
    )
    calibration: CalibrationSettings = field(default_factory=CalibrationSettings)
    cascade: CascadeSettings = field(default_factory=CascadeSettings)
    decode: DecodeSettings = field(default_factory=DecodeSettings)
    phrases: PhraseSettings = field(default_factory=PhraseSettings)
    encode: EncodeSettings = field(default_factory=EncodeSettings)
    topics: TopicSettings = field(default_factory=TopicSettings)
    teach: TeachSettings = field(default_factory=TeachSettings)
    classifier: ClassifierSettings = field(default_factory=ClassifierSettings)
    pretrain: Schedule = field(default=Schedule(epochs=2))
    self_train: Schedule = field(default=Schedule(rate=0.0005, max_epoch_examples=20_000))
    tagger: TaggerSettings = field(default_factory=TaggerSettings)
    tagger_training: Schedule = field(default=Schedule(epochs=2, max_epoch_examples=40_000))
    attention: AttentionSettings = field(default_factory=AttentionSettings)
    weak_training: Schedule = field(default=Schedule(epochs=3, max_epoch_examples=40_000))
    fine_tuning: Schedule = field(
        default=Schedule(epochs=12, batch_size=64, rate=0.001, min_epoch_steps=10)
    )
    target_teacher: TargetTeacherSettings = field(default_factory=TargetTeacherSettings)
    teacher_training: Schedule = field(
        default=Schedule(epochs=3, batch_size=1, rate=0.0002, min_epoch_steps=10)
    )
    target_distillation: Schedule = field(
        default=Schedule(epochs=8, rate=0.002, max_epoch_examples=30_000)
    )

    @classmethod
    def of(cls, recipe: str, overrides: Mapping[str, object] | None = None) -> "Settings":
        """Return a recipe's settings, with changes given by dotted name: `topics.joint`."""
        if recipe not in RECIPES:
            raise InputError(f"There is no recipe {recipe!r}. Use one of: {', '.join(RECIPES)}.")
        values: dict[str, Any] = asdict(cls(recipe))
        names = [
            f"{group}.{name}" for group in values if group != "recipe" for name in values[group]
        ]
        for dotted, value in {**RECIPES[recipe], **(overrides or {})}.items():
            if dotted not in names:
                raise InputError(f"There is no setting {dotted!r}. Use one of: {', '.join(names)}.")
            group, name = dotted.split(".")
            values[group][name] = value
        try:
            return cls(**values)
        except ValidationError as error:
            first = error.errors()[0]
            dotted = ".".join(map(str, first["loc"][:2]))
            message = f"The setting {dotted} cannot be {first['input']!r}. {first['msg']}."
            raise InputError(message) from None


_BEST: dict[str, object] = {
    "text.english_rules": 2,
    "text.min_sentences": 10,
    "teachers.encoder": "english",
    "teachers.judge": "judge",
    "decode.aspect_scale": 0.7,
    "decode.aspects_capped": True,
    "decode.min_aspect_score": 0.42,
    "decode.question_shift": -1.3,
    "decode.min_word_logit": -1.3,
    "decode.min_link_logit": -2.0,
    "decode.cnn_weight": 0.15,
    "decode.doubt_by_word": True,
    "decode.neutral_bias": 1.0,
    "decode.min_tone_score": 0.5,
    # The rest is for `train_targets`.
    "encode.encoder": "intfloat/e5-small-v2",
    "target_teacher.model": "intfloat/e5-small-v2",
    "attention.convolution_maps": 96,
    "attention.context_words": 16,
    "attention.l2": 1e-6,
    "attention.rank": 96,
    "attention.dropout": 0.1,
}
RECIPES: dict[str, dict[str, object]] = {
    "paper": {},
    "best": _BEST,
    "fast": _BEST | {"cascade.transformer_share": 0, "cascade.transformer_only_below": 0},
}
DEFAULT_RECIPE = "best"


def resolve_runtime(threads: int | None, device: str) -> tuple[int, str]:
    """Return the number of threads and `cpu` or `cuda`."""
    if threads is not None and threads < 1:
        raise InputError(f"threads is {threads}. Give 1 or more, or leave it out to use all cores.")
    if device not in ("auto", "cpu", "cuda"):
        raise InputError(f"There is no device {device!r}. Use auto, cpu or cuda.")
    on_gpu = device != "cpu" and _has_cuda()
    if device == "cuda" and not on_gpu:
        raise InputError(
            "The device cuda was asked for, but torch sees no GPU that it can use. "
            "Use --device cpu."
        )
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return threads or cores or 1, "cuda" if on_gpu else "cpu"


def _has_cuda() -> bool:
    from importlib.metadata import version

    # A CPU build says so in its version, which spares a cached run the import of torch.
    if version("torch").endswith("+cpu"):
        return False
    import torch

    try:
        # A GPU that this build has no kernels for is "available" until one is launched.
        return torch.cuda.is_available() and bool(torch.ones(1, device="cuda").add(1).item())
    except RuntimeError as error:
        warnings.warn(
            f"torch cannot use this GPU ({str(error).splitlines()[0]}). Install a build for it "
            "from pytorch.org.",
            stacklevel=1,
        )
        return False
