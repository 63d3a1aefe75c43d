"""Layer norm, or RMS norm if there is no bias, with its backward pass."""

from typing import Any

import torch
from torch import Tensor
from torch.library import custom_op

import cudabook

THREADS_PER_SM = 1024  # In the backward pass, at 64 registers each.
C_TYPES = {
    torch.float64: "double, double",
    torch.float32: "float, float",
    torch.float16: "half, float",
    torch.bfloat16: "nv_bfloat16, float",
}

k = cudabook.kernels("norm-3-one-pass.cuh")
SMS = (
    2
    if k.simulated
    else torch.cuda.get_device_properties(0).multi_processor_count
)


def ceil_div(a: int, b: int) -> int:
    return (a + b - 1) // b


def layout(
    packs: int, singles: int, weight: Tensor, *others: Tensor | None
) -> tuple[str, int]:
    """Template arguments and a block's size. A thread loads so many packs of
    16 bytes or, where those are not aligned, so many single elements."""
    types = C_TYPES[weight.dtype]
    starts = [t.data_ptr() for t in (weight, *others) if t is not None]
    if all(n % 16 == 0 for n in (weight.nbytes, *starts)):
        warps = ceil_div(weight.nbytes // 16, 32 * packs)
        return f"{types}, uint4, {packs}", 32 * warps
    warps = ceil_div(weight.numel(), 32 * singles)
    return f"{types}, {types.split(',')[0]}, {singles}", 32 * warps


def forward_outputs(x: Tensor, *_: object) -> tuple[Tensor, Tensor, Tensor]:
    real = torch.promote_types(x.dtype, torch.float32)
    mean = x.new_empty(x.shape[:-1], dtype=real)
    return x.new_empty(x.shape), mean, torch.empty_like(mean)


def backward_outputs(
    dy: Tensor, centre: bool, *_: object
) -> tuple[Tensor, Tensor]:
    return dy.new_empty(dy.shape), dy.new_empty(1 + centre, dy.shape[-1])


@custom_op("course::norm_forward", mutates_args=())
def forward(
    x: Tensor, weight: Tensor, bias: Tensor | None, eps: float, rung: int
) -> tuple[Tensor, Tensor, Tensor]:
    y, mean, rstd = forward_outputs(x)
    rows, cols, types = mean.numel(), weight.numel(), C_TYPES[x.dtype]
    if x.numel() == 0:
        return y, mean, rstd

    packed, threads = layout(4, 16, weight, bias, x)
    if rung >= 2 and threads <= 1024:
        kernel = k[f"forwardPacked<{packed}>"]
    else:
        kernel, threads = k[f"forward<{types}>"], 256
    centre = bias is not None
    kernel[rows, threads](x, weight, bias, y, mean, rstd, cols, eps, centre)
    return y, mean, rstd


@custom_op("course::norm_backward", mutates_args=())
def backward(
    dy: Tensor,
    centre: bool,
    x: Tensor,
    weight: Tensor,
    mean: Tensor,
    rstd: Tensor,
    rung: int,
) -> tuple[Tensor, Tensor]:
    dy = dy.contiguous()
    dx, sums = backward_outputs(dy, centre)
    rows, cols, types = mean.numel(), weight.numel(), C_TYPES[x.dtype]
    if x.numel() == 0:
        return dx, sums.zero_()

    packed, threads = layout(1, 4, weight, x, dy)
    if rung >= 3 and threads <= 1024:
        count = min(rows, SMS * max(1, THREADS_PER_SM // threads))
        shares = mean.new_empty(count, *sums.shape)
        name = f"backwardOnePass<{packed}, {str(centre).lower()}>"
        kernel = k[name][count, threads]
        kernel(dy, x, weight, mean, rstd, dx, shares, rows, cols)
    else:
        count = min(rows, 2 * SMS)
        shares = mean.new_empty(count, *sums.shape)
        kernel = k[f"inputGradient<{types}>"][rows, 256]
        kernel(dy, x, weight, mean, rstd, dx, cols, centre)
        grid = (ceil_div(cols, 256), count)
        kernel = k[f"weightGradient<{types}>"][grid, 256]
        kernel(dy, x, mean, rstd, shares, rows, cols, centre)
    kernel = k[f"addShares<{types}>"][ceil_div(sums.numel(), 32), (32, 32)]
    kernel(shares, sums, count, sums.numel())
    return dx, sums


def remember(ctx: Any, inputs: tuple, output: tuple) -> None:
    x, weight, bias, _, ctx.rung = inputs
    _, mean, rstd = output
    ctx.save_for_backward(x, weight, mean, rstd)
    ctx.mark_non_differentiable(mean, rstd)
    ctx.set_materialize_grads(False)  # Or zeros would be made for those two.
    ctx.centre = bias is not None


def gradients(ctx: Any, dy: Tensor | None, *_: None) -> tuple:
    if dy is None:
        return (None,) * 5
    dx, sums = backward(dy, ctx.centre, *ctx.saved_tensors, ctx.rung)
    return dx, sums[0], sums[1] if ctx.centre else None, None, None


forward.register_fake(forward_outputs)
backward.register_fake(backward_outputs)
forward.register_autograd(gradients, setup_context=remember)


def norm(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    eps: float = 1e-5,
    rung: int = 3,
) -> Tensor:
    if any(t is not None and t.shape != x.shape[-1:] for t in (weight, bias)):
        raise ValueError("weight and bias need one element for each column")
    bias = None if bias is None else bias.contiguous()
    return forward(x.contiguous(), weight.contiguous(), bias, eps, rung)[0]
