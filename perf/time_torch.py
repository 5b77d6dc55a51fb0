"""Prints torch.fft's times in microseconds. Run it with and without the shared front preloaded."""

import statistics
import time
from collections.abc import Callable

import torch

CALLS: list[tuple[Callable[[torch.Tensor], torch.Tensor], tuple[int, ...], torch.dtype]] = [
    (torch.fft.fft, (1, 1024), torch.complex64),
    (torch.fft.fft, (16384, 4096), torch.complex64),
    (torch.fft.fft, (64, 1 << 20), torch.complex64),
    (torch.fft.fft, (4096, 10007), torch.complex64),
    (torch.fft.rfft, (262144, 400), torch.float32),
    (torch.fft.rfft, (2048, 48000), torch.float32),
    (torch.fft.irfft, (32768, 2049), torch.complex64),
    (torch.fft.rfft2, (4096, 128, 128), torch.float32),
    (torch.fft.fftn, (256, 256, 256), torch.complex128),
]


def microseconds(call: Callable[[torch.Tensor], torch.Tensor], data: torch.Tensor) -> float:
    """As a user waits for it: host time, allocation and PyTorch's own copies included."""
    repeats = 20
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(repeats):
        call(data)
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / repeats * 1e6


def main() -> None:
    print("call,shape,type,microseconds")
    for call, shape, element in CALLS:
        data = torch.randn(shape, dtype=element, device="cuda")
        median = statistics.median(microseconds(call, data) for _ in range(7))
        print(f"{call.__name__},{'x'.join(map(str, shape))},{element},{median:.1f}")


if __name__ == "__main__":
    main()
