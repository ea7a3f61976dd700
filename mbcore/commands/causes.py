"""Say which features are causes of a target, and which still predict when the world changes.

examples:
  mbcore causes survey.csv --target outcome --tier age sex --tier dose --why dose
  mbcore causes survey.csv --target outcome --environment site --report causes.html
  mbcore causes --network lucas --set Coughing yes --hide Genetics
"""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mbcore.commands import arguments, output, roles
from mbcore.direction.options import SUBSAMPLES
from mbcore.errors import InputError
from mbcore.words import listed

if TYPE_CHECKING:
    from mbcore.direction.causes import Causes
    from mbcore.direction.shift import Shift
    from mbcore.networks.network import Network

_ROWS = 5000


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s (FILE --target NAME | --network NETWORK) [options]"
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help=arguments.TABLE)
    add("-t", "--target", metavar="NAME", help="the column to explain")
    add("--environment", metavar="NAME", help="a column of sites, years or experiments")
    add("--subsamples", type=int, default=SUBSAMPLES.default, metavar="N", help=SUBSAMPLES.help)
    add("--why", action="append", default=[], metavar="NAME", help="show the tests behind a role")
    add("--report", type=Path, metavar="FILE", help="write it all as one HTML page")
    add("--force", action="store_true", help="replace a report that exists")
    arguments.add_output(parser)

    add = parser.add_argument_group("what is known beforehand").add_argument
    add("--tier", action="append", nargs="+", metavar="NAME", help="repeat it, earliest first")
    add("--forbid", action="append", nargs=2, metavar=("FROM", "TO"), help="an impossible edge")
    add("--require", action="append", nargs=2, metavar=("FROM", "TO"), help="a certain edge")
    add("--knowledge", metavar="FILE", help="tiers and edges, in Tetrad's knowledge format")

    add = parser.add_argument_group("a network in place of a table").add_argument
    many: dict[str, Any] = {"action": "extend", "nargs": "+", "default": [], "metavar": "NAME"}
    add("--network", metavar="NETWORK", help="a bundled name, or a network's file")
    add("-n", "--rows", type=int, metavar="N", help=f"rows to learn from (default: {_ROWS})")
    add("--hide", **many, help="variables that act, but are not measured")
    add("--randomise", **many, help="after training, make these random")
    add(
        "--set",
        action="append",
        nargs=2,
        default=[],
        metavar=("NAME", "VALUE"),
        help="after training, hold a variable at a value",
    )
    arguments.add_options(parser, own=False)
    roles.add_flags(parser)
    arguments.add_reading(parser)


def run(args: argparse.Namespace) -> None:
    _check(args)
    from mbcore.direction.causes import find_causes
    from mbcore.networks.bundled import load_network

    options = arguments.options(args) | roles.options(args)
    known = {"tiers": args.tier, "forbidden": args.forbid, "required": args.require}
    with output.showing_progress(args.quiet):
        network, shift = args.network and load_network(args.network), None
        if network:
            target, seed = args.target or network.default_target, options.get("seed", 0)
            rows = _ROWS if args.rows is None else args.rows
            data = network.sample(rows, seed, args.hide)
            shift = _shift(network, target, rows, seed, args)
        else:
            data, target = arguments.read(args.file, args), args.target
        options |= known | {"knowledge": args.knowledge, "subsamples": args.subsamples}
        found = find_causes(data, target, environment=args.environment, **options)
        told = found.to_dict()
        why = {name: str(found.why(name)) for name in args.why}
        if args.report:
            from mbcore.view.causes import report

            more = [report.intervention(network, shift)] if shift else []
            page = report.report(found, network.title if network else Path(args.file).name, *more)
            args.report.write_bytes(page.encode(errors="backslashreplace"))

    if args.json:
        extras = {"why": told["why"] | why, "reading": list(data.notes)}
        output.print_json(told | extras | {"intervention": shift and shift._asdict()})
        return
    _print_roles(found)
    if found.environment:
        _print_environments(found)
    if shift:
        _print_shift(shift)
    for passage in why.values():
        _say(*passage.splitlines())
    undo = [
        f"To undo the {role} found, give --no-{role}." for role in found.problem.data.roles.found
    ]
    _say(*(f"Note: {note}" for note in (*data.notes, *found.notes)), *undo)


def _check(args: argparse.Namespace) -> None:
    if (args.file is None) == (args.network is None):
        raise InputError("Give either a table or --network, as in: mbcore causes --network lucas")
    if args.file and not args.target:
        raise InputError("Name the column to explain with --target.")
    if args.file and (args.set or args.randomise or args.hide or args.rows is not None):
        raise InputError("--set, --randomise, --hide and --rows need --network, not a table.")
    if args.report:
        output.check_writable(args.report, args.force)


def _shift(network: Network, target: str, rows: int, seed: int, args: argparse.Namespace) -> Shift:
    from mbcore.direction.shift import Predictors

    trained = Predictors(network, target, rows, seed, [*args.hide, *args.exclude])
    return trained.shift(dict(args.set) | dict.fromkeys(args.randomise))


def _say(*lines: str) -> None:
    from mbcore.explain.wording.phrases import plain

    if any(lines):
        print("", *(output.printable(plain(line)) for line in lines if line), sep="\n")


def _print_roles(found: Causes) -> None:
    from mbcore.direction import wording
    from mbcore.direction.options import ROLES
    from mbcore.explain.wording.phrases import plain

    print(output.printable(plain(f"{wording.headline(found)} {wording.against_the_truth(found)}")))
    if found.roles:
        print()
        output.print_table(
            ("Feature", "Role", "Stable", "Meaning"),
            (
                (name, role, "yes" * (name in (found.stable or ())), ROLES[role])
                for name, role in found.roles.items()
            ),
        )
        _say(*wording.known(found.problem.data.knowledge), wording.ASSUMPTIONS)


def _print_environments(found: Causes) -> None:
    from mbcore.direction import wording
    from mbcore.direction.models import LISTS

    _say(wording.stable_list(found), wording.LEFT_OUT)
    print()
    output.print_table(
        ("Left out", "Rows", *(LISTS[key] for key in found.left_out[0].skill)),
        (
            (each.environment, f"{each.rows:,}", *map("{:.2f}".format, each.skill.values()))
            for each in found.left_out
        ),
    )


def _print_shift(shift: Shift) -> None:
    from mbcore.direction import wording
    from mbcore.direction.models import LISTS

    _say(wording.what_happened(shift), wording.lever(shift))
    print()
    output.print_table(
        ("Trained on", "Error", "After the change", "Features"),
        (
            (
                LISTS[key],
                wording.error(shift, shift.before[key]),
                wording.error(shift, shift.after[key]) if shift.changes else "",
                listed(features),
            )
            for key, features in shift.features.items()
        ),
    )
