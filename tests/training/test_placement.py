import pytest
import torch

import absa_core as absa
from tests import synthetic
from tests.models import TINY, TINY_FAST, texts
from tests.training.pretend_gpu import CpuGenerator, pretend_gpu


def test_the_pretend_gpu_notices_a_tensor_left_behind():
    with pretend_gpu():
        moved = torch.ones(2).to("cuda")
        assert (moved + torch.ones(2, device=moved.device)).cpu().numpy().tolist() == [2, 2]
        with pytest.raises(RuntimeError, match="both devices"):
            moved + torch.ones(2)
        with pytest.raises(TypeError, match="cannot become an array"):
            moved.numpy()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("recipe", "settings"), [("paper", TINY), ("fast", TINY_FAST)])
def test_training_keeps_its_tensors_on_one_device(recipe, settings, monkeypatch):
    monkeypatch.setattr("absa_core.config._has_cuda", lambda: True)
    monkeypatch.setattr("torch.cuda.is_bf16_supported", lambda **_: False)
    monkeypatch.setattr("torch.cuda.is_current_stream_capturing", lambda: False)
    monkeypatch.setattr("torch.Generator", CpuGenerator)
    monkeypatch.setattr("absa_core.topics.batched._MIN_STEPS", 3)
    settings = settings | {"topics.epochs": 1, "topics.warm_up_epochs": 1}
    with pretend_gpu() as checks:
        model = absa.train(
            texts(30), synthetic.ASPECTS, recipe=recipe, settings=settings, device="cuda", threads=1
        )
    assert checks.operations > 1000
    assert model.manifest["device"] == "cuda"
    assert len(model.analyze(texts(3))) >= 3
