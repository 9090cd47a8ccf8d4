"""A network as one safetensors file that also holds its constructor's arguments."""

import json
from pathlib import Path
from typing import Any, Self

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import nn


class Network(nn.Module):
    """Subclasses pass their own arguments up by name. Those names are part of the model format."""

    def __init__(self, **shape: Any) -> None:
        super().__init__()
        self._shape = shape

    def write(self, path: Path) -> None:
        tensors = {name: value.cpu().contiguous() for name, value in self.state_dict().items()}
        path.write_bytes(save(tensors, {"shape": json.dumps(self._shape)}))

    @classmethod
    def read(cls, path: Path, device: str = "cpu") -> Self:
        with safe_open(path, "pt") as file, torch.random.fork_rng(devices=[]):
            network = cls(**json.loads(file.metadata()["shape"]))
            network.load_state_dict({name: file.get_tensor(name) for name in file.keys()})  # noqa: SIM118
        return network.to(device).eval()
