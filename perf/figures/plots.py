"""The plots of the docs."""

import math
from collections.abc import Callable
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import ScalarFormatter
from results import Row, grouped, numbers, ratios, read_rows

ORANGE, BLUE, GREEN, GREY = "#d9480f", "#1971c2", "#2f9e44", "#999999"
LIBRARIES = {"cufft": ("cuFFT", GREY), "kilnfft": ("kilnFFT", ORANGE)}
# By the names of their experiments.
Results = dict[str, list[Row]]


def speed(results: Results) -> Figure:
    figure = Figure(figsize=(4.5 * len(results), 4))
    panels = figure.subplots(1, len(results), sharey=True)
    for panel, (name, rows) in zip(panels, results.items(), strict=True):
        for library, (label, colour) in LIBRARIES.items():
            timed = [row for row in rows if row[f"{library}_us"]]
            copies = ratios(timed, f"{library}_us", "copy_us")
            panel.scatter(numbers(timed, "dims"), copies, s=12, color=colour, label=label)
        panel.set_xscale("log", base=2)
        panel.set_yscale("log", base=2)
        panel.yaxis.set_major_formatter(ScalarFormatter())
        panel.set(title=name.replace("_", " "), xlabel="length")
    panels[0].set_ylabel("time, in copies of the same bytes")
    return figure


def operations(row: Row) -> float:
    """By the usual convention, whatever the algorithm really does."""
    length = int(row["dims"])
    return 5 * length * math.log2(length) * int(row["batch"])


def traffic(row: Row) -> float:
    """The bytes of one read and one write."""
    element_bytes = {"f16": 4, "f32": 8, "f64": 16}[row["precision"]]
    return 2 * element_bytes * int(row["dims"]) * int(row["batch"])


def draw_rates(panel: Axes, rows: list[Row], work: Callable[[Row], float]) -> None:
    for precision, colour in {"f16": GREEN, "f32": ORANGE, "f64": BLUE}.items():
        for library, style in {"kilnfft": "-", "cufft": ":"}.items():
            timed = [row for row in rows if row["precision"] == precision and row[f"{library}_us"]]
            rates = [work(row) / float(row[f"{library}_us"]) / 1e3 for row in timed]
            label = f"{LIBRARIES[library][0]} {precision}"
            panel.plot(numbers(timed, "dims"), rates, style, color=colour, label=label)
    panel.set_xscale("log", base=2)
    if all(row["batch"] == "1" for row in rows):
        panel.set_yscale("log")
    else:
        panel.set_ylim(bottom=0)


def throughput(results: Results) -> Figure:
    groups = grouped(results["powers_of_two"], "group")
    figure = Figure(figsize=(6 * len(groups), 8))
    panels = figure.subplots(2, len(groups), sharex=True, squeeze=False)
    for line, (unit, work) in zip(panels, {"GFLOP/s": operations, "GB/s": traffic}.items()):
        line[0].set_ylabel(unit)
        for panel, (group, rows) in zip(line, groups.items(), strict=True):
            draw_rates(panel, rows, work)
            panel.set_title(group)
    for panel in panels[-1]:
        panel.set_xlabel("length")
    return figure


def accuracy(results: Results) -> Figure:
    roundoffs = {"f32": 2.0**-24, "f64": 2.0**-53}
    figure = Figure(figsize=(11, 4.5))
    panels = figure.subplots(1, len(roundoffs), sharey=True)
    for panel, (precision, roundoff) in zip(panels, roundoffs.items(), strict=True):
        rows = [row for row in results["accuracy"] if precision in row["problem"]]
        for library, (label, colour) in LIBRARIES.items():
            chosen = [row for row in rows if row[f"{library}_error"]]
            lengths = [int(row["problem"].split()[2]) for row in chosen]
            errors = [error / roundoff for error in numbers(chosen, f"{library}_error")]
            panel.scatter(lengths, errors, s=12, color=colour, label=label)
        panel.set(xscale="log", xlabel="n", title=precision.replace("f", "fp"))
    panels[0].set(ylabel="relative RMS error, in units of roundoff", ylim=0)
    return figure


def prediction(results: Results) -> Figure:
    figure = Figure(figsize=(11, 4.5))
    times, errors = figure.subplots(1, 2)
    for (name, rows), colour in zip(results.items(), [GREY, BLUE, ORANGE], strict=True):
        measured = numbers(rows, "kilnfft_us")
        percent = [100 * (ratio - 1) for ratio in ratios(rows, "predicted_us", "kilnfft_us")]
        label = name.replace("_", " ")
        times.scatter(measured, numbers(rows, "predicted_us"), s=12, color=colour, label=label)
        errors.scatter(measured, percent, s=12, color=colour)
    times.set(yscale="log", ylabel="predicted, µs")
    errors.set(ylabel="error, %")
    for panel in (times, errors):
        panel.set(xscale="log", xlabel="measured, µs")
    times.plot(times.get_xlim(), times.get_xlim(), color=GREY, linewidth=0.8)
    return figure


PLOTS: dict[Callable[[Results], Figure], list[str]] = {
    speed: ["smooth_in_a_block", "long_smooth", "any_length"],
    throughput: ["powers_of_two"],
    accuracy: ["accuracy"],
    prediction: ["mixed", "fresh_cold", "fresh_warm"],
}


def draw_plots(folder: Path, pictures: Path) -> None:
    """Each is named after its function. One that lacks some results stays as it is."""
    pictures.mkdir(parents=True, exist_ok=True)
    for plot, names in PLOTS.items():
        results = {name: read_rows(folder, name) for name in names}
        if not all(results.values()):
            print(f"{plot.__name__}.png is not drawn, since it needs {', '.join(names)}")
            continue
        figure = plot(results)
        for panel in figure.axes:
            panel.grid(alpha=0.3)
        figure.axes[0].legend()
        figure.tight_layout()
        figure.savefig(pictures / f"{plot.__name__}.png", dpi=100)
