"""Plots the cost model's predicted times against measured ones, from kilnfft-bench's results."""

import argparse
import csv
from pathlib import Path

import matplotlib.pyplot as plt


def plot(results: Path, picture: Path) -> None:
    with results.open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    figure, (times, errors) = plt.subplots(1, 2, figsize=(11, 4.5))
    for rank, colour in enumerate(["#d9480f", "#1971c2", "#2f9e44"], start=1):
        chosen = [row for row in rows if min(row["dims"].count("x") + 1, 3) == rank]
        measured = [float(row["kilnfft_us"]) for row in chosen]
        predicted = [float(row["predicted_us"]) for row in chosen]
        percent = [100 * (p / m - 1) for p, m in zip(predicted, measured, strict=True)]
        times.scatter(measured, predicted, s=12, color=colour, label=f"{rank}-D")
        errors.scatter(measured, percent, s=12, color=colour)
    times.set(yscale="log", ylabel="predicted, µs")
    errors.set(ylabel="error, %")
    for panel in (times, errors):
        panel.set(xscale="log", xlabel="measured, µs")
        panel.grid(alpha=0.3)
    times.plot(times.get_xlim(), times.get_xlim(), color="#999999", linewidth=0.8)
    times.legend()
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
