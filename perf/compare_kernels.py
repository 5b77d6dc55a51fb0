"""Lists the kernels whose machine code differs between two builds. It needs cuobjdump."""

import argparse
import hashlib
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple


class Code(NamedTuple):
    digest: str
    instructions: int
    registers: int
    stack_bytes: int


def output_of(*command: str | Path, folder: str | None = None) -> str:
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def kernels_in(cubin: Path) -> dict[str, Code]:
    instruction_bytes = 16
    image = cubin.read_bytes()
    usage = output_of("cuobjdump", "--dump-resource-usage", cubin)
    resources = {
        symbol: (int(registers), int(stack))
        for symbol, registers, stack in re.findall(
            r"Function (\w+):\s+REG:(\d+) STACK:(\d+)", usage
        )
    }
    sections = output_of("readelf", "--section-headers", "--wide", cubin)
    kernels = {}
    for symbol, offset, size in re.findall(r" \.text\.(\w+) +PROGBITS +\w+ (\w+) (\w+)", sections):
        text = image[int(offset, 16) :][: int(size, 16)]
        name = re.sub(r".*3gpu\d+([a-z0-9_]+)E.*", r"\1", symbol)
        digest = hashlib.sha256(text).hexdigest()
        kernels[name] = Code(digest, len(text) // instruction_bytes, *resources[symbol])
    return kernels


def kernels_of(build: Path) -> dict[str, Code]:
    """Of a build for one architecture."""
    kernels: dict[str, Code] = {}
    with tempfile.TemporaryDirectory() as folder:
        library = (build / "lib" / "libkilnfft.a").resolve()
        output_of("cuobjdump", "--extract-elf", "all", library, folder=folder)
        for cubin in Path(folder).iterdir():
            kernels |= kernels_in(cubin)
    return kernels


def summary(code: Code | None) -> str:
    if code is None:
        return "absent"
    return (
        f"{code.instructions} instructions, {code.registers} registers, {code.stack_bytes} B stack"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("before", type=Path, help="a build folder")
    parser.add_argument("after", type=Path, help="another")
    arguments = parser.parse_args()
    before, after = kernels_of(arguments.before), kernels_of(arguments.after)
    names = sorted(before | after)
    changed = [name for name in names if before.get(name) != after.get(name)]
    for name in changed:
        print(f"{name}: {summary(before.get(name))} -> {summary(after.get(name))}")
    print(f"{len(changed)} of {len(names)} kernels differ")


if __name__ == "__main__":
    main()
