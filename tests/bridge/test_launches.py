"""What a launch does and refuses. Each test runs on the simulator, and on a GPU if there is one."""

import ctypes
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import cudabook
from cudabook.bridge.errors import KernelError, LaunchRefused, NoSuchKernel

X = np.arange(1000, dtype=np.float32)
X.flags.writeable = False
PAIR = np.dtype([("count", "i2"), ("weight", "f8")], align=True)
ECHOED = {
    "flag": True,
    "small": -128,
    "pair": np.array((3, 0.25), PAIR)[()],
    "large": 2**64 - 1,
    "sign": -1,
    "point": (1, 2.5),
    "half": 0.1,
    "brain": 1 + 3 / 256,
    "rows": np.array([[1, 2], [3, 4]], np.float32),
}


def test_numpy_arrays_go_in_and_come_back(k):
    y = np.full(1001, -1, np.float32)
    k.scale[4, 256](X, y, 3, X.size)
    assert np.array_equal(y, [*3 * X, -1])
    k.scale[np.int64(4), 256](X, dst=y, n=np.int32(1000), by=np.float32(0.5))
    assert y[999] == 499.5


def test_every_kind_of_value_arrives_as_it_was_passed(k):
    out = np.zeros(10)
    k.echo[1, 1](out, **ECHOED)
    half, tie_to_even = float(np.float16(0.1)), 1 + 4 / 256
    assert out.tolist() == [1, -128, 3, 0.25, 2**24 - 1, -1, 2.5, half, tie_to_even, 3]

    class Pair(ctypes.Structure):
        _fields_ = [("count", ctypes.c_short), ("weight", ctypes.c_double)]

    k.echo[1, 1](out, **ECHOED | {"pair": Pair(-2, 8), "rows": None})
    assert out[[2, 3, 9]].tolist() == [-2, 8, -np.inf]


def test_a_template_gets_its_types_from_the_compiler(k):
    add = k["generic::add<__half, 1 + 1>"]
    assert repr(add).endswith("(const __half *src, __half *dst, __half term, float by)")
    out = np.zeros(4, np.float16)
    add[1, 4](np.arange(8, dtype=np.float16), out, 0.5, 2)
    assert out.tolist() == [0.5, 4.5, 8.5, 12.5]


def test_a_grid_of_two_dimensions(k):
    out = np.zeros((5, 7), np.int32)
    k.position[(2, 3), [4, 2]](out, 7, 5)
    assert np.array_equal(out, 100 * np.arange(5)[:, None] + np.arange(7))


@pytest.mark.parametrize("floats", [64, 16_000])
def test_dynamic_shared_memory_needs_no_opting_in(k, floats):
    data = X[:64].copy()
    k.reverse[1, 64, 4 * floats](data, floats - 1)
    assert np.array_equal(data, X[63::-1])
    with pytest.raises(LaunchRefused, match="1,000,000 bytes of dynamic shared memory"):
        k.reverse[1, 64, 10**6](data, floats - 1)


def test_arrays_that_overlap_do_so_for_the_kernel_too(k):
    data = np.zeros(4, np.float32)
    k.writeThenRead[1, 1](data[:2], data[1:3], data[3:])
    assert data.tolist() == [0, 7, 0, 7]


def test_what_a_kernel_prints_is_shown(k, capfd):
    k.greet[1, 2](5)
    assert capfd.readouterr().out == "hello 5\nhello 5\n"


def test_threads_may_launch_at_once(k):
    def scaled(by):
        y = np.zeros_like(X)
        k.scale[4, 256](X, y, by, X.size)
        return y[1]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(scaled, range(40))) == list(range(40))


@pytest.mark.parametrize(
    ("changed", "said"),
    [
        ({"src": X.astype(float)}, "`src` of `scale` is declared `const float *`, and needs an"),
        ({"src": X.astype(">f4")}, "needs an array of float32, but got >f4"),
        ({"src": X.tolist()}, "`src` of `scale` is declared `const float *`, and got a list"),
        ({"src": X[::2]}, "`src` of `scale` is declared `const float *`, and got a strided"),
        ({"src": X.reshape(10, 100).T}, "strided"),
        ({"dst": X}, "`dst` of `scale` is declared `float *`, and got a read-only array"),
        ({"by": X}, "`by` of `scale` is declared `float`, and got an array"),
        ({"by": "3"}, "got a str, which is no number"),
        ({"by": 1e39}, "1e+39 does not fit"),
        ({"by": 10**400}, "does not fit"),
        ({"n": 2**31}, "`n` of `scale` is declared `int`, and 2,147,483,648 does not fit"),
        ({"n": 1000.0}, "got 1000.0, which is no integer"),
        ({"n": None}, "got None"),
        ({"m": 3}, "has no parameter `m`"),
    ],
)
def test_a_wrong_argument_is_refused_by_name_before_anything_runs(k, changed, said):
    y = np.zeros_like(X)
    with pytest.raises(LaunchRefused) as refused:
        k.scale[4, 256](**{"src": X, "dst": y, "by": 3, "n": 1000} | changed)
    assert said in str(refused.value) and not y.any()


@pytest.mark.parametrize(
    "changed",
    [{"flag": 2}, {"small": 128}, {"pair": (1, 2)}, {"pair": np.float32(1)}, {"large": -1}]
    + [{"sign": 256}, {"point": 1.0}, {"point": (1, 2, 3)}, {"half": 65520}, {"brain": 3.4e38}],
)
def test_a_value_that_does_not_fit_its_type_is_refused(k, changed):
    with pytest.raises(LaunchRefused, match=f"^`{next(iter(changed))}` of `echo`"):
        k.echo[1, 1](np.zeros(10), **ECHOED | changed)


def test_a_wrong_count_shows_the_signature(k):
    signature = r"scale\(const float \*src, float \*dst, float by, int n\)"
    with pytest.raises(LaunchRefused, match=f"{signature}` takes 4 .* got 2.* `by`, `n`"):
        k.scale[4, 256](X, X)
    with pytest.raises(LaunchRefused, match="takes 4 arguments, but got 5"):
        k.scale[4, 256](X, X, 1, 2, 3)
    with pytest.raises(LaunchRefused, match="its grid and block first"):
        k.scale(X, X, 1, 2)


@pytest.mark.parametrize(
    ("shape", "said"),
    [
        (4, "A launch reads"),
        ((1000 / 256, 64), "// threads"),
        ((0, 64), "has 0 in x"),
        (((1, 70_000), 64), "70,000 in y"),
        ((1, 2048), "2,048 in x"),
        ((1, (16, 8)), "128 threads, and its `__launch_bounds__` allows 64"),
        ((1, 64, -4), "number of bytes"),
        ((1, 64, 0, "default"), "The stream"),
    ],
)
def test_a_wrong_shape_is_refused(k, shape, said):
    with pytest.raises(LaunchRefused, match=said):
        k.reverse[shape]


def test_a_wrong_name_says_what_there_is(k):
    with pytest.raises(NoSuchKernel, match="no kernel `scal`. There are: .*`scale`"):
        k.scal[1, 1]
    with pytest.raises(NoSuchKernel, match="is a template"):
        k.add[1, 1]
    with pytest.raises(KernelError, match='names no single kernel: identifier "flaot"'):
        k["generic::add<flaot>"]
    assert not hasattr(k, "missing") and "scale" in dir(k)


def test_a_compile_error_is_diagnosed_at_its_line(k):
    with pytest.raises(KernelError, match="Write `threadIdx`") as failed:
        cudabook.kernels(
            "__global__ void f(int *a) {\n  a[threadidx.x] = 1;\n}", simulate=k.simulated
        )
    assert failed.value.findings[0].where == "line 2"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flag", "inputs", "usual"),
    [
        ("-ftz=true", [2**-100, 2**-40, 0], 2**-140),
        ("--use_fast_math", [2**-100, 2**-40, 0], 2**-140),
        ("-fmad=false", [1 + 2**-13, 1 - 2**-13, -1], -(2**-26)),
    ],
)
def test_a_flag_counts_when_the_source_has_been_compiled_before(k, flag, inputs, usual):
    source = "__global__ void f(float *a) { a[0] = a[0] * a[1] + a[2]; }"
    for flags, want in [("", usual), (flag, 0), ("", usual)]:
        a = np.array(inputs, np.float32)
        cudabook.kernels(source, flags=flags, simulate=k.simulated).f[1, 1](a)
        assert a[0] == want, flags


@pytest.mark.slow
def test_host_headers_flags_and_a_grid_barrier(k, tmp_path, monkeypatch):
    (tmp_path / "twice.cuh").write_text("__device__ int twice(int x) { return FACTOR * x; }")
    (tmp_path / "swap.cu").write_text("""
        #include "course.cuh"
        #include "twice.cuh"
        #include <cooperative_groups.h>
        __global__ void swap(int *data) {
          int other = data[1 - blockIdx.x];
          cooperative_groups::this_grid().sync();
          data[blockIdx.x] = twice(other) + ceilDiv(1, 2);
        }
        int main() {}""")
    monkeypatch.chdir(tmp_path)
    own = cudabook.kernels("swap.cu", flags="-DFACTOR=2 -O3", simulate=k.simulated)
    data = np.array([1, 2], np.int32)
    own.swap[2, 1](data)
    assert data.tolist() == [5, 3]
    with pytest.raises(LaunchRefused, match="must fit on the GPU at once"):
        own.swap[100_000, 1](data)


@pytest.mark.slow
def test_tensors_are_used_where_they_are(k, torch):
    x = torch.arange(8, device=k.device, dtype=torch.bfloat16, requires_grad=True)
    y = torch.zeros(2, 8, device=k.device, dtype=torch.bfloat16)
    k["generic::add<__nv_bfloat16>"][1, 8](x, y[1], 1, 2)
    assert y.tolist() == [[0] * 8, [2 * i + 1 for i in range(8)]]

    x = torch.ones(8, device=k.device)
    wrong = {
        "no multiple of 16 bytes": x[1:],
        r"\.contiguous\(\)": x[::2],
        r"\.to\(torch\.float32\)": x.double(),
        "no dense memory": x.to("meta"),
        "no dense memory on": x.to_sparse(),
    }
    for said, tensor in wrong.items():
        with pytest.raises(LaunchRefused, match=f"`src` of `sumFour`.*{said}"):
            k.sumFour[1, 1](tensor, x)
    k.sumFour[1, 1](x[4:], x)
    assert x[0] == 4

    # As weights are when they are mapped from a file.
    odd = torch.frombuffer(bytearray(b"\0" + X[:4].tobytes()), dtype=torch.float32, offset=1)
    k.sumFour[1, 1](odd.to(k.device), x)
    assert x[0] == 6


@pytest.mark.slow
def test_autograd_can_launch_from_its_own_thread(k, torch):
    def tripled(x):
        y = torch.empty_like(x)
        k.scale[1, 32](x.contiguous(), y, 3, x.numel())
        return y

    class Triple(torch.autograd.Function):
        forward = backward = staticmethod(lambda context, x: tripled(x))

    x = torch.ones(5, device=k.device, requires_grad=True)
    Triple.apply(x).sum().backward()
    assert x.grad.tolist() == [3] * 5


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Dynamo")
def test_torch_compile_runs_a_launch_between_its_graphs(k, torch):
    def function(x):
        y = torch.empty_like(x)
        k.scale[1, 32](x + 1, y, 3, x.numel())
        return y + 1

    compiled = torch.compile(function, backend="aot_eager")
    for value in (1, 2):
        x = torch.full((5,), float(value), device=k.device)
        assert compiled(x).tolist() == [3 * value + 4] * 5
