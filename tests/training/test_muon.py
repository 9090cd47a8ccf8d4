import numpy as np
import pytest
import torch
from torch import nn

from absa_core.config import Schedule
from absa_core.training.loop import epochs, seeded
from absa_core.training.muon import Muon, orthogonalised


@pytest.mark.parametrize("shape", [(4, 9), (9, 4)])
def test_singular_vectors_stay_and_the_values_come_near_to_one(shape):
    noise = np.random.default_rng(0).normal(size=shape)
    left, _, right = np.linalg.svd(noise, full_matrices=False)
    found = orthogonalised(torch.tensor(left * [50, 9, 3, 1] @ right)).numpy()
    values = np.diag(left.T @ found @ right.T)
    np.testing.assert_allclose(found, left * values @ right, atol=1e-9)
    np.testing.assert_allclose(values, 1, atol=0.35)


def test_a_matrix_with_no_slope_is_not_moved():
    assert not orthogonalised(torch.zeros(2, 3)).any()


def test_inner_matrices_move_as_by_torchs_muon_and_the_rest_as_by_adam():
    shapes = {"inner.weight": (6, 10), "inner.bias": (6,), "output.weight": (3, 6)}
    with seeded(0, 1):
        ours = {name: nn.Parameter(torch.randn(shape)) for name, shape in shapes.items()}
        slopes = [{name: torch.randn(shape) for name, shape in shapes.items()} for _ in range(4)]
    matrix, *rest = theirs = [nn.Parameter(it.detach().clone()) for it in ours.values()]
    optimisers = (
        Muon(ours, Schedule(rate=0.1, matrix_step=3, matrix_decay=0.6), 0),
        torch.optim.Muon([matrix], 0.3, 0.2, 0.9, adjust_lr_fn="match_rms_adamw"),
        torch.optim.Adam(rest, 0.1),
    )
    for slope in slopes:
        for (name, own), other in zip(ours.items(), theirs, strict=True):
            own.grad, other.grad = slope[name].clone(), slope[name].clone()
        for optimiser in optimisers:
            optimiser.step()
    for own, other in zip(ours.values(), theirs, strict=True):
        # Torch's own rounds to bfloat16.
        torch.testing.assert_close(own, other, atol=0.02, rtol=0)


def test_the_l2_term_alone_shrinks_an_inner_matrix():
    layer = nn.Linear(1, 1)
    nn.init.constant_(layer.weight, 3)
    schedule = Schedule(rate=1, optimiser="muon", min_epoch_steps=1)
    random = np.random.default_rng(0)
    list(epochs(layer, lambda _: 0 * layer.weight.sum(), 1, schedule, random, l2=0.5))
    assert layer.weight.item() == pytest.approx(3 - 0.5 * 0.2, abs=0.035)
