"""Plots kilnfft-bench's results against length: plot.py OUT.png RESULTS.csv..."""

import argparse
import csv
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.ticker import ScalarFormatter

LIBRARIES = {"cufft_us": ("cuFFT", "#999999"), "kilnfft_us": ("kilnFFT", "#d9480f")}


def read_rows(path: Path) -> list[dict[str, str]]:
    """The 1-D rows of one result file."""
    with path.open(newline="", encoding="utf-8-sig") as file:
        return [row for row in csv.DictReader(file) if "x" not in row["dims"]]


def plot(results: list[Path], picture: Path) -> None:
    figure, panels = plt.subplots(
        1, len(results), figsize=(4.5 * len(results), 4), sharey=True, squeeze=False
    )
    for path, panel in zip(results, panels[0], strict=True):
        rows = read_rows(path)
        for column, (label, colour) in LIBRARIES.items():
            timed = [row for row in rows if row[column]]
            lengths = [int(row["dims"]) for row in timed]
            copies = [float(row[column]) / float(row["copy_us"]) for row in timed]
            panel.scatter(lengths, copies, s=12, color=colour, label=label)
        panel.set_xscale("log", base=2)
        panel.set_yscale("log", base=2)
        panel.yaxis.set_major_formatter(ScalarFormatter())
        panel.set(title=path.stem.replace("_", " "), xlabel="length")
        panel.grid(alpha=0.3)
    panels[0][0].set_ylabel("time, in copies of the same bytes")
    panels[0][0].legend()
    figure.tight_layout()
    figure.savefig(picture, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path, help="a .png or .svg file to write")
    parser.add_argument("results", type=Path, nargs="+", help="from kilnfft-bench --csv")
    arguments = parser.parse_args()
    plot(arguments.results, arguments.picture)


if __name__ == "__main__":
    main()
