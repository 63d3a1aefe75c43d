"""Bias and GELU as one PyTorch operator."""

import torch
from torch import Tensor

import cudabook

THREADS = 128
PACK_BYTES = 16  # What each thread of rung 2 loads at once.
C_TYPES = {
    torch.float32: "float",
    torch.float16: "half",
    torch.bfloat16: "nv_bfloat16",
}

k = cudabook.kernels("bias-gelu.cuh", flags="-ftz=true")


def launch(x: Tensor, bias: Tensor, packed: bool = True) -> Tensor:
    if bias.shape != x.shape[-1:]:
        raise ValueError("bias must have one element for each column of x")
    x, bias = x.contiguous(), bias.contiguous()
    y = torch.empty_like(x)
    if x.numel() == 0:
        return y

    aligned = x.data_ptr() % PACK_BYTES == bias.data_ptr() % PACK_BYTES == 0
    if packed and aligned:
        kernel = k[f"biasGeluPacked<{C_TYPES[x.dtype]}, {PACK_BYTES}>"]
        per_block = THREADS * PACK_BYTES // x.itemsize
    else:
        kernel, per_block = k[f"biasGelu<{C_TYPES[x.dtype]}>"], THREADS
    blocks = (x.numel() + per_block - 1) // per_block
    kernel[blocks, THREADS](x, bias, y, x.numel(), bias.numel())
    return y


@torch.library.custom_op("course::bias_gelu", mutates_args=())
def bias_gelu(x: Tensor, bias: Tensor) -> Tensor:
    return launch(x, bias)


@bias_gelu.register_fake
def describe_result(x: Tensor, bias: Tensor) -> Tensor:
    return x.new_empty(x.shape)
