"""Pretrained models from the hub's cache and from folders, on tiny random checkpoints."""

import os

import huggingface_hub
import pytest
import torch
import transformers
from tokenizers import ByteLevelBPETokenizer

from absa_core.config import EncodeSettings, Settings
from absa_core.errors import InputError
from absa_core.networks.checkpoints import REVISIONS, Adapter, fetch
from absa_core.teaching.encode import open_encoder, word_vectors
from absa_core.teaching.pretrained import load_pretrained
from absa_pipeline.tasks.cache.fingerprint import digest_of, hash_of
from absa_pipeline.tasks.tracking.pretrained import pretrained_models
from tests.networks.test_transformer import SIZES, checkpoint


def test_a_cached_model_opens_at_its_pinned_revision_without_the_hub(tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda *_, **__: pytest.fail("asked"))
    name, newer = "intfloat/e5-small-v2", "f" * 40
    cached = tmp_path / "models--intfloat--e5-small-v2"
    for revision in (REVISIONS[name], newer):
        checkpoint(cached / "snapshots" / revision, "bert")
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text(newer)
    assert (fetch(name).name, fetch(f"{name}@{newer}").name) == (REVISIONS[name], newer)


def test_a_folder_without_a_tokenizer_is_refused(tmp_path):
    checkpoint(tmp_path, "bert")
    (tmp_path / "tokenizer.json").unlink()
    with pytest.raises(InputError, match="has no tokenizer"):
        load_pretrained(str(tmp_path), classifier=False)


def test_new_weights_in_a_folder_miss_the_cache(tmp_path):
    network = checkpoint(tmp_path, "bert")
    before = hash_of(Adapter.named("english", str(tmp_path)))
    network.embeddings.word_embeddings.weight.data += 1
    network.save_pretrained(tmp_path)
    assert hash_of(Adapter.named("english", str(tmp_path))) != before


def test_roberta_reads_words_as_it_reads_running_text_and_fetches_no_kernels(tmp_path, monkeypatch):
    monkeypatch.delenv("USE_HUB_KERNELS", raising=False)
    transformers.RobertaModel(transformers.RobertaConfig(**SIZES)).save_pretrained(tmp_path)
    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(["cold soup and cold tea"] * 3, special_tokens=["<s>", "</s>"])
    pieces.save_model(str(tmp_path))
    tokenizer, _ = load_pretrained(str(tmp_path), classifier=False)
    assert tokenizer(["cold", "soup"], is_split_into_words=True).tokens()[1:-1] == [
        "Ġcold",
        "Ġsoup",
    ]
    assert os.environ["USE_HUB_KERNELS"] == "0"


@torch.no_grad()
def test_an_encoder_is_pooled_as_its_files_say_and_e5s_prefix_is_doubted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("absa_core.teaching.pretrained._fastest", lambda it, _: ("float32", it))
    network = checkpoint(tmp_path / "bge", "bert")
    (tmp_path / "bge/vocab.txt").write_text("[UNK]\n[CLS]\n[SEP]\n[PAD]\n[MASK]\na\nb\n")
    (tmp_path / "bge/tokenizer.json").unlink()
    (tmp_path / "bge/1_Pooling").mkdir()
    (tmp_path / "bge/1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    encoder = open_encoder("bge", classifier=False, device="cpu", probes=["a", "b"])
    first = network(torch.tensor([[1, 5, 6, 2]])).last_hidden_state[0, 0]
    assert encoder.encode(["a b"])[0] == pytest.approx((first / first.norm()).numpy(), abs=1e-5)
    with pytest.warns(UserWarning, match="encode.encoder_prefix"):
        word_vectors(encoder, ["a", "b"], EncodeSettings(encoder="bge"))


def test_a_run_records_what_its_teachers_were(tmp_path):
    def recorded(recipe, **changes):
        settings = Settings.of(recipe, {f"teachers.{name}": it for name, it in changes.items()})
        return pretrained_models(settings, {"text": {"version": 2, "languages": ["en"]}})

    assert recorded("paper") == {}
    name, revision = recorded("best")["encoder"].split("@")
    assert REVISIONS[name] == revision
    checkpoint(tmp_path, "bert")
    assert recorded("best", encoder_model=str(tmp_path))["encoder"].endswith(digest_of(tmp_path))
