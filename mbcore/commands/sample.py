"""Draw rows from a bundled network or a network file, as CSV.

examples:
  mbcore sample --list
  mbcore sample alarm --rows 5000 --output alarm.csv --truth alarm_edges.csv
"""

import argparse
import sys
from pathlib import Path

from mbcore.commands import output
from mbcore.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("network", nargs="?", metavar="NETWORK", help="a bundled name, or a network file")
    add("-n", "--rows", type=int, default=1000, metavar="N", help="(default: 1000)")
    add("--seed", type=int, default=0, metavar="N", help="(default: 0)")
    add("-o", "--output", type=Path, metavar="FILE", help="write here instead of printing")
    add("--truth", type=Path, metavar="FILE", help="also write the true edges")
    add("--force", action="store_true", help="replace files that exist")
    add("--list", action="store_true", help="list the bundled networks")


def run(args: argparse.Namespace) -> None:
    import pandas as pd

    from mbcore.networks.bundled import NETWORKS, load_network
    from mbcore.view.export import csv_bytes

    if args.list:
        rows = ((name, load_network(name)) for name in NETWORKS)
        output.print_table(
            ("Name", "Variables", "Edges", "Network"),
            ((name, len(n.graph), n.graph.number_of_edges(), n.title) for name, n in rows),
        )
        return
    if args.network is None:
        raise InputError(f"Name a network file or a network: {', '.join(NETWORKS)}.")
    for path in filter(None, (args.output, args.truth)):
        output.check_writable(path, args.force)
    network = load_network(args.network)
    table = network.sample(args.rows, seed=args.seed).to_frame()
    (args.output.write_bytes if args.output else sys.stdout.buffer.write)(csv_bytes(table))
    if args.truth:
        edges = pd.DataFrame(list(network.graph.edges), columns=["from", "to"])
        args.truth.write_bytes(csv_bytes(edges))
