"""Plots GFLOP/s and GB/s against length, from the results of perf/powers_of_two.csv."""

import argparse
import csv
import math
from collections.abc import Callable
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

Row = dict[str, str]

LIBRARIES = {"kilnfft_us": ("kilnFFT", "-"), "cufft_us": ("cuFFT", ":")}
COLOURS = {"f16": "#2f9e44", "f32": "#d9480f", "f64": "#1971c2"}
ELEMENT_BYTES = {"f16": 4, "f32": 8, "f64": 16}


def operations(row: Row) -> float:
    """By the usual convention, whatever the algorithm really does."""
    length = int(row["dims"])
    return 5 * length * math.log2(length) * int(row["batch"])


def traffic(row: Row) -> float:
    """The bytes of one read and one write."""
    return 2 * ELEMENT_BYTES[row["precision"]] * int(row["dims"]) * int(row["batch"])


def draw(panel: Axes, rows: list[Row], work: Callable[[Row], float]) -> None:
    for precision, colour in COLOURS.items():
        for column, (library, style) in LIBRARIES.items():
            timed = [row for row in rows if row["precision"] == precision and row[column]]
            lengths = [int(row["dims"]) for row in timed]
            rates = [work(row) / float(row[column]) / 1e3 for row in timed]
            panel.plot(lengths, rates, style, color=colour, label=f"{library} {precision}")
    panel.set_xscale("log", base=2)
    if all(row["batch"] == "1" for row in rows):
        panel.set_yscale("log")
    else:
        panel.set_ylim(bottom=0)
    panel.grid(alpha=0.3)


def plot(results: Path, picture: Path) -> None:
    with results.open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    groups = list(dict.fromkeys(row["group"] for row in rows))
    figure, panels = plt.subplots(
        2, len(groups), figsize=(6 * len(groups), 8), sharex=True, squeeze=False
    )
    for line, (unit, work) in zip(panels, {"GFLOP/s": operations, "GB/s": traffic}.items()):
        line[0].set_ylabel(unit)
        for panel, group in zip(line, groups, strict=True):
            draw(panel, [row for row in rows if row["group"] == group], work)
            panel.set_title(group)
    for panel in panels[-1]:
        panel.set_xlabel("length")
    panels[0][0].legend()
    figure.tight_layout()
    figure.savefig(picture, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path, help="a .png or .svg file to write")
    parser.add_argument("results", type=Path, help="from kilnfft-bench --csv")
    arguments = parser.parse_args()
    plot(arguments.results, arguments.picture)


if __name__ == "__main__":
    main()
