# %%cuda --needs gpu --timeout 600
"""The same operator as an ordinary extension, for PyTorch 2.10 and later."""

import tempfile
import time
from pathlib import Path

import torch
import torch.nn.functional as F
from torch.utils.cpp_extension import load_inline

binding = Path(__file__).resolve().with_name("bias-gelu-binding.cuh")

start = time.perf_counter()
with tempfile.TemporaryDirectory() as folder:
    load_inline(
        name="bias_gelu_extension",
        cpp_sources="",
        cuda_sources=f'#include "{binding}"',
        extra_cuda_cflags=["-DUSE_CUDA", "-ftz=true"],
        build_directory=folder,  # Leave this out, and PyTorch keeps the build.
        is_python_module=False,
        no_implicit_headers=True,
    )
seconds = time.perf_counter() - start


@torch.library.register_fake("extension::bias_gelu")
def describe_result(x: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
    return x.new_empty(x.shape)


bias_gelu = torch.ops.extension.bias_gelu.default
for dtype in (torch.float32, torch.float16, torch.bfloat16):
    for cols in (1, 251, 3072):
        x = torch.randn(cols, 37, dtype=dtype, device="cuda").T
        bias = torch.randn(cols, dtype=dtype, device="cuda")
        want = F.gelu(x.double() + bias.double(), approximate="tanh")
        torch.testing.assert_close(bias_gelu(x, bias), want.to(dtype))
print("The extension agrees with PyTorch.")
print(f"build time = {seconds:.1f} s")
