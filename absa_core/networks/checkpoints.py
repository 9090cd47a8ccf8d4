"""Find a pretrained model's files, on the Hugging Face hub or in a folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from absa_core.errors import InputError

REVISIONS = {
    "MoritzLaurer/deberta-v3-base-zeroshot-v2.0": "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8",
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english": (
        "714eb0fa89d2f80546fda750413ed43d93601a13"
    ),
    "intfloat/e5-small-v2": "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}
"""The commits of the models that absa was measured with. `NAME@REVISION` pins any other."""

ADAPTERS = Path(__file__).with_name("adapters")
_WANTED = ["*.json", "model*.safetensors", "vocab.txt", "merges.txt"]
_TOKENIZERS = ("tokenizer.json", "vocab.txt", "vocab.json")
_REMEDY = (
    "Check the name and the connection to huggingface.co, give a folder that holds the model, or "
    "train with --recipe paper, which downloads nothing."
)


@dataclass(frozen=True, slots=True)
class Adapter:
    """An adapter's file, and a folder with its pretrained model, if that is not to be downloaded.

    A stage's cache goes by the content of both.
    """

    file: Path
    base: Path | str = ""

    @classmethod
    def named(cls, name: str, base: str = "") -> Self:
        """`name` is a file, or the name of a shipped adapter."""
        file = next((it for it in ADAPTERS.iterdir() if it.stem == name), Path(name))
        if not file.is_file():
            shipped = ", ".join(sorted(it.stem for it in ADAPTERS.iterdir()))
            raise InputError(f"There is no adapter {name!r}. Give a file, or one of: {shipped}.")
        return cls(file, folder_or_name(base))


@dataclass(frozen=True, slots=True)
class Encoders:
    """The primed bi-encoder, and the hub name or the folder of an encoder that is used as it is."""

    primed: Adapter
    plain: Path | str


def folder_or_name(model: str) -> Path | str:
    return Path(model) if model and Path(model).is_dir() else model


def fetch(name: str) -> Path:
    """The folder of a model. One that was downloaded before opens without asking the hub."""
    folder = Path(name) if Path(name).is_dir() else _snapshot(name)
    if lacking := _lacking(folder):
        raise InputError(f"The pretrained model {name!r} has no {lacking}. {_REMEDY}")
    return folder


def downloaded(name: str) -> Path | None:
    """The folder of a model of the hub, if it is on this machine. The hub is not asked."""
    from huggingface_hub import try_to_load_from_cache

    repository, revision = _pinned(name)
    config = try_to_load_from_cache(repository, "config.json", revision=revision)
    whole = isinstance(config, str) and not _lacking(Path(config).parent)
    return Path(str(config)).parent if whole else None


def _pinned(name: str) -> tuple[str, str | None]:
    repository, _, asked = name.partition("@")
    return repository, asked or REVISIONS.get(repository)


def _snapshot(name: str) -> Path:
    from huggingface_hub import snapshot_download

    repository, revision = _pinned(name)
    try:
        return downloaded(name) or Path(
            snapshot_download(repository, revision=revision, allow_patterns=_WANTED)
        )
    except Exception as error:  # The hub's client raises those of its HTTP library too.
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"The pretrained model {name!r} cannot be had: {cause} {_REMEDY}"
        ) from None


def _lacking(folder: Path) -> str | None:
    needed = {
        "config.json": (folder / "config.json").is_file(),
        "weights in safetensors": any(folder.glob("model*.safetensors")),
        "tokenizer": any((folder / name).is_file() for name in _TOKENIZERS),
    }
    return next((what for what, there in needed.items() if not there), None)
