"""Measures the docs' figures, prints them as Markdown tables and draws their plots."""

import argparse
import sys
from pathlib import Path

from experiments import ROOT, experiments
from measure import measure
from tables import print_tables


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="perf/figures", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="measure only these experiments")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--results", type=Path, default=ROOT / "perf/results", help="their folder")
    parser.add_argument("--pictures", type=Path, default=ROOT / "docs", help="their folder")
    parser.add_argument("--seed", type=int, default=1, help="of the freshly drawn problems")
    half = parser.add_mutually_exclusive_group()
    half.add_argument("--measure-only", action="store_true", help="needs no matplotlib")
    half.add_argument("--report-only", action="store_true", help="needs no GPU")
    arguments = parser.parse_args()
    known = experiments(arguments.build.resolve(), arguments.seed)
    for name in arguments.names:
        if name not in known:
            parser.error(f"'{name}' is not one of {', '.join(known)}")
    if arguments.names and arguments.report_only:
        parser.error("--report-only reports on all the results, and takes no names")
    arguments.chosen = {name: known[name] for name in arguments.names or known}
    return arguments


def main() -> int:
    arguments = parse_arguments()
    failed = []
    if not arguments.report_only:
        for name, experiment in arguments.chosen.items():
            if not measure(experiment, arguments.results / f"{name}.csv"):
                failed.append(name)
    if not arguments.measure_only:
        from plots import draw_plots  # a machine that only measures may lack matplotlib

        print_tables(arguments.results)
        draw_plots(arguments.results, arguments.pictures)
    if failed:
        print(f"These had faults: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, ValueError) as error:
        print(f"perf/figures: {error}", file=sys.stderr)
        sys.exit(2)
