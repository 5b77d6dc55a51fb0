"""Plots kilnFFT's and cuFFT's errors against the length, from kilnfft-accuracy's results."""

import argparse
import csv
from pathlib import Path

import matplotlib.pyplot as plt

LIBRARIES = {"cufft_error": ("cuFFT", "#868e96"), "kilnfft_error": ("kilnFFT", "#d9480f")}
EPSILONS = {"f32": 2.0**-24, "f64": 2.0**-53}


def plot(results: Path, picture: Path) -> None:
    with results.open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    figure, panels = plt.subplots(1, len(EPSILONS), figsize=(11, 4.5), sharey=True)
    for panel, (precision, epsilon) in zip(panels, EPSILONS.items(), strict=True):
        for column, (name, colour) in LIBRARIES.items():
            chosen = [row for row in rows if row["problem"].split()[1] == precision and row[column]]
            lengths = [int(row["problem"].split()[2]) for row in chosen]
            errors = [float(row[column]) / epsilon for row in chosen]
            panel.scatter(lengths, errors, s=12, color=colour, label=name)
        panel.set(xscale="log", xlabel="n", title=precision.replace("f", "fp"))
        panel.grid(alpha=0.3)
    panels[0].set(ylabel="relative RMS error, in units of roundoff", ylim=0)
    panels[0].legend()
    figure.tight_layout()
    figure.savefig(picture, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path, help="a .png or .svg file to write")
    parser.add_argument("results", type=Path, help="kilnfft-accuracy's output, for 1-D problems")
    arguments = parser.parse_args()
    plot(arguments.results, arguments.picture)


if __name__ == "__main__":
    main()
