"""Lower precision, where the hardware makes it faster."""

import torch


def has_bfloat16(device: str) -> bool:
    """Judged by the hardware, not by a timing, so that runs repeat."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()


def mixed_precision(device: str, wanted: bool = True) -> torch.autocast:
    """Multiply matrices in bfloat16, with the weights kept in float32."""
    return torch.autocast(device, torch.bfloat16, enabled=wanted and has_bfloat16(device))
