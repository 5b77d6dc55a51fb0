"""PyTorch, CuPy and JAX on the shared front, against NumPy. docs/cufft.md says how to run this."""

import importlib
import os

import numpy as np
import pytest
import torch

os.environ["KILNFFT_LOG"] = "1"
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

BOUNDS = {np.float32: 1e-6, np.float64: 3e-15}


@pytest.fixture(autouse=True)
def served_by_kilnfft(capfd):
    """Clients cache plans, so each test needs a shape of its own."""
    yield
    log = capfd.readouterr().err
    assert "kilnFFT: " in log, "the front is not preloaded"
    assert " returns " not in log


def signal(shape, scalar=np.float32, is_complex=False):
    real, imaginary = np.random.default_rng(1).standard_normal((2, *shape)).astype(scalar)
    return real + 1j * imaginary if is_complex else real


def widened(array):
    return array.astype(np.result_type(array, np.float64))


def check_close(found, expected, bound):
    assert found.shape == expected.shape
    assert np.linalg.norm(found - expected) <= bound * np.linalg.norm(expected)


def with_torch(name, array):
    return getattr(torch.fft, name)(torch.from_numpy(array).cuda()).cpu().numpy()


def with_cupy(name, array):
    cupy = importlib.import_module("cupy")
    return getattr(cupy.fft, name)(cupy.asarray(array)).get()


def with_jax(name, array):
    jax = importlib.import_module("jax")
    jax.config.update("jax_enable_x64", True)
    return np.asarray(getattr(jax.numpy.fft, name)(jax.numpy.asarray(array)))


@pytest.mark.parametrize("client", [with_torch, with_cupy, with_jax])
@pytest.mark.parametrize("scalar", BOUNDS)
@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("fft", (7, 1000)),
        ("fft", (2, 100003)),
        ("ifft", (3, 65536)),
        ("rfft", (5, 4097)),
        ("irfft", (6, 513)),
        ("fftn", (20, 30, 17)),
        ("rfftn", (96, 64, 50)),
        ("irfftn", (40, 33)),
    ],
)
def test_transform(client, scalar, name, shape):
    array = signal(shape, scalar, is_complex=not name.startswith("rfft"))
    check_close(client(name, array), getattr(np.fft, name)(widened(array)), BOUNDS[scalar])


def test_torch_stft():
    sound = signal((16000,))
    window = torch.hann_window(400)
    found = torch.stft(
        torch.from_numpy(sound).cuda(),
        400,
        160,
        window=window.cuda(),
        center=False,
        return_complex=True,
    )
    frames = np.lib.stride_tricks.sliding_window_view(widened(sound), 400)[::160]
    check_close(found.cpu().numpy(), np.fft.rfft(frames * window.numpy()).T, BOUNDS[np.float32])


def test_torch_gradient():
    """Half the squared norm of y = A x has the gradient A^T y, and this A is symmetric."""
    image = signal((24, 50), np.float64)
    gain = np.cos(np.arange(26.0))
    leaf = torch.from_numpy(image).cuda().requires_grad_()
    filtered = torch.fft.irfft2(torch.fft.rfft2(leaf) * torch.from_numpy(gain).cuda())
    (filtered.square().sum() / 2).backward()
    expected = np.fft.irfft2(np.fft.rfft2(image) * gain**2)
    check_close(leaf.grad.cpu().numpy(), expected, 4 * BOUNDS[np.float64])


def test_torch_half():
    rows = signal((9, 2048), np.float16)
    found = torch.fft.rfft(torch.from_numpy(rows).cuda())
    assert found.dtype == torch.complex32
    check_close(found.to(torch.complex64).cpu().numpy(), np.fft.rfft(widened(rows)), 5e-4)


@pytest.mark.parametrize("shape", [(32, 512, 512), (16, 300, 4099)])
def test_cupy_shares_a_plan_between_streams(shape):
    cupy = importlib.import_module("cupy")
    inputs = [cupy.asarray(factor * signal(shape, is_complex=True)) for factor in (1, -3)]
    expected = [cupy.fft.fft2(each) for each in inputs]
    cupy.cuda.Device().synchronize()
    streams = [cupy.cuda.Stream(non_blocking=True) for _ in inputs]
    found = []
    for turn in range(20):
        with streams[turn % 2]:
            found.append(cupy.fft.fft2(inputs[turn % 2]))
    cupy.cuda.Device().synchronize()
    assert all(cupy.array_equal(each, expected[turn % 2]) for turn, each in enumerate(found))


@pytest.mark.parametrize("length", [3000, 1 << 18])
def test_torch_graph(length):
    rows = signal((4, length), is_complex=True)
    source = torch.zeros(rows.shape, dtype=torch.complex64, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        target = torch.fft.fft(source)
    torch.backends.cuda.cufft_plan_cache.clear()
    for factor in (1, 2):
        source.copy_(torch.from_numpy(factor * rows))
        graph.replay()
        check_close(target.cpu().numpy(), np.fft.fft(widened(factor * rows)), BOUNDS[np.float32])
