"""Select the features that matter for a target: its Markov blanket.

examples:
  mbcore select survey.csv --target outcome
  mbcore select survey.xlsx --target outcome --method posterior --exclude id --json
  mbcore select survey.csv --target outcome --why age
  mbcore select survey.csv --target outcome --trust --export report outcome.html
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mbcore.commands import arguments, output, roles
from mbcore.errors import unknown
from mbcore.methods import registry
from mbcore.words import listed

if TYPE_CHECKING:
    from mbcore.evaluation.trust import Trust
    from mbcore.result import Result


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE --target NAME [--method NAME] [options]"
    parser.epilog = arguments.method_list()
    add = parser.add_argument
    add("file", metavar="FILE", help=arguments.TABLE)
    add("-t", "--target", required=True, metavar="NAME", help="the column to explain")
    add("-m", "--method", metavar="NAME", help="see below (default: the best for the table)")
    add("--truth", metavar="FILE", help="a true graph to score against")
    add("--knowledge", metavar="FILE", help="tiers and edges, in Tetrad's knowledge format")
    add("--why", action="append", default=[], metavar="NAME", help="explain why this is in or out")
    add("--trust", action="store_true", help="add stability, effect sizes and held-out accuracy")
    add(
        "--export",
        action="append",
        nargs=2,
        default=[],
        metavar=("KIND", "FILE"),
        help="write a list, table, svg, graphml, dot, report or code",
    )
    add("--force", action="store_true", help="replace files that exist")
    arguments.add_output(parser)
    arguments.add_options(parser)
    roles.add_flags(parser)
    arguments.add_reading(parser)


def run(args: argparse.Namespace) -> None:
    method = None if args.method is None else registry.find(args.method).name
    _check_exports(args)
    from mbcore.api import select
    from mbcore.data.leaks import leaks
    from mbcore.networks.truth import score, true_blanket

    extras: dict[str, Any] = {}
    with output.showing_progress(args.quiet):
        data = arguments.read(args.file, args)
        if args.truth:
            from mbcore.networks.graph_files import read_graph

            data = data.with_truth(read_graph(args.truth, data.names))
        options = arguments.options(args) | roles.options(args)
        result = select(data, args.target, method, knowledge=args.knowledge, **options)
        if result.problem.truth is not None:
            blanket = true_blanket(result.problem.truth, result.target)
            extras["truth"] = {
                "blanket": sorted(blanket),
                **score(result.selected, blanket)._asdict(),
            }
        if args.why:
            extras["why"] = {name: str(result.why(name)) for name in args.why}
        extras["possible_leaks"] = list(leaks(result.data, result.target))
        trust: Trust | bool = True
        if args.trust:
            from mbcore.evaluation.trust import assess

            trust = assess(result)
            extras["trust"] = _trust_as_data(trust) if args.json else str(trust)
        _export(result, trust, args)

    if args.json:
        output.print_json(
            result.to_dict()
            | {"reading": list(data.notes), "left_out": {**data.left_out, **result.data.left_out}}
            | extras
        )
    else:
        _print_result(result)
        _print_extras(result, extras)


def _check_exports(args: argparse.Namespace) -> None:
    for kind, file in args.export:
        from mbcore.view.export import KINDS

        if kind not in KINDS:
            raise unknown("kind of export", kind, KINDS)
        output.check_writable(Path(file), args.force)


def _export(result: Result, trust: Trust | bool, args: argparse.Namespace) -> None:
    for kind, file in args.export:
        from mbcore.view.export import export
        from mbcore.view.script import from_file

        origin = from_file(args.file, arguments.reading(args))
        Path(file).write_bytes(export(result, kind, trust=trust, origin=origin))


def _trust_as_data(trust: Trust) -> dict[str, Any]:
    tables = {"features": trust.features, "accuracy": trust.accuracy}
    records = {
        name: table.reset_index().to_json(orient="records") for name, table in tables.items()
    }
    return {"verdict": trust.verdict} | {name: json.loads(text) for name, text in records.items()}


def _print_result(result: Result) -> None:
    selected, title = result.features, registry.METHODS[result.method].title
    offered = len(result.data.names) - len(
        {*result.data.left_out, *result.data.roles.given, result.target}
    )
    print(
        f"{title} selected {len(selected):,} of {offered:,} features for "
        f"{output.printable(result.target)}, from {result.data.n_rows:,} rows.\n"
    )
    parts, stand_ins = result.roles, result.stand_ins
    scores, probabilities = result.scores or {}, result.probabilities or {}
    remarks = dict.fromkeys(result.recovered, "recovered by OR")
    remarks |= dict.fromkeys(result.unverified, "unverified: too few rows to challenge it")
    if selected:
        output.print_table(
            ("Feature", "Role", "Probability", "Score", "Stand-ins", "Remark"),
            (
                (
                    name,
                    parts[name],
                    f"{probabilities[name]:.2f}" if name in probabilities else "",
                    f"{scores[name]:.4g}" if name in scores else "",
                    listed(stand_ins.get(name, [])),
                    remarks.get(name),
                )
                for name in selected
            ),
        )
    else:
        print("No feature tells enough about the target in these rows.")
    lines = [f"Note: {note}" for note in (result.reason, *result.data.notes, *result.notes) if note]
    lines += [f"To undo the {role} found, give --no-{role}." for role in result.data.roles.found]
    lines[:0] = _left_out(result.data.left_out)
    if result.untestable:
        lines.insert(0, f"Too few rows to test: {listed(result.untestable)}.")
    if result.removed:
        lines.insert(0, f"Removed by AND: {listed(result.removed)}.")
    if lines:
        print("", *map(output.printable, lines), sep="\n")


def _left_out(reasons: Mapping[str, str]) -> list[str]:
    """Name the columns that are no features, a line for each reason."""
    names: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        names.setdefault(reason.rstrip("."), []).append(name)
    return [f"Not used as features: {listed(alike)} ({why})." for why, alike in names.items()]


def _print_extras(result: Result, extras: dict[str, Any]) -> None:
    if truth := extras.get("truth"):
        scores = "precision {precision:.2f}, recall {recall:.2f}, F1 {f1:.2f}".format(**truth)
        print(f"\nAgainst the truth: {scores}.")
        false = [name for name in result.selected if name not in truth["blanket"]]
        missed = [name for name in truth["blanket"] if name not in result.selected]
        for label, names in (("False", false), ("Missed", missed)):
            if names:
                print(output.printable(f"{label}: {listed(names)}."))
    if suspects := extras["possible_leaks"]:
        warning = f"Possible leak, all but determining the target: {listed(suspects)}."
        print(
            "", output.printable(warning), "If it was made from the target, --exclude it.", sep="\n"
        )
    for passage in filter(None, [*extras.get("why", {}).values(), extras.get("trust")]):
        print("", *map(output.printable, passage.splitlines()), sep="\n")
