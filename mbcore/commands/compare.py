"""Compare methods on the same samples or folds, each timed from scratch.

Where the truth is known, the scores are precision, recall and F1. Otherwise, or with
--by accuracy, they are cross-validated, with selection inside each fold. Several data sets add the
Friedman and Nemenyi tests.

examples:
  mbcore compare alarm --rows 500 5000 --methods dcmb iamb ccmb
  mbcore compare alarm child insurance asia --methods causal --results networks.jsonl
  mbcore compare survey.csv --target outcome --methods dcmb dcmb:k_or=1 lasso:n_features=5
  mbcore compare --show networks.jsonl
"""

from __future__ import annotations

import argparse
import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mbcore.commands import arguments, output, roles
from mbcore.errors import InputError
from mbcore.methods import registry
from mbcore.prediction.options import CLASSIFIERS

if TYPE_CHECKING:
    from mbcore.data.dataset import Dataset
    from mbcore.evaluation.comparison import Comparison
    from mbcore.evaluation.experiment import Contender, Experiment, Source
    from mbcore.evaluation.ranks import Ranking
    from mbcore.networks.network import Network

METHODS = ("dcmb", "iamb", "fbed", "mmmb", "pcmb", "bamb", "ccmb")
NETWORK_ROWS = 1000
_RANKED = ["f1", "precision", "recall", "features", "tests", "seconds"]
_KINDS = ("accuracy", "balanced", "r2", "concordance")
_RANKED += [f"{name}.{kind}" for name in CLASSIFIERS for kind in _KINDS]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s DATA [DATA ...] [--target NAME] [--methods NAME ...] [options]"
    parser.epilog = arguments.method_list()
    add = parser.add_argument
    add(
        "data",
        nargs="*",
        metavar="DATA",
        help="a table, a network file, a bundled network, or iris, wine, breast_cancer or digits",
    )
    add(
        "-t",
        "--target",
        nargs="+",
        metavar="NAME",
        help="one for all the data, or one for each (default against a truth: every column)",
    )
    add(
        "-m",
        "--methods",
        nargs="+",
        default=METHODS,
        metavar="NAME",
        help="names, NAME:OPTION=VALUE,OPTION=VALUE for other settings, 'causal' or 'every' "
        f"(default: {' '.join(METHODS)})",
    )
    add("--by", choices=("truth", "accuracy"), help="(default: the truth, if all the data has one)")
    add(
        "--rows",
        nargs="+",
        type=int,
        metavar="N",
        help=f"sample sizes (default: {NETWORK_ROWS} from a network, all of a table)",
    )
    add("--show", type=Path, metavar="FILE", help="print a results file, and run nothing")
    add(
        "--rank-by",
        choices=_RANKED,
        metavar="FIGURE",
        help="such as recall, seconds or knn.balanced (default: the table's first)",
    )
    arguments.add_output(parser)

    add = parser.add_argument_group("against a truth").add_argument
    add("--truth", nargs="+", metavar="FILE", help="a true graph for each table")
    add("--seeds", type=int, default=5, metavar="N", help="samples of each size (default: 5)")
    add = parser.add_argument_group("by accuracy").add_argument
    add(
        "--classifiers",
        nargs="+",
        choices=CLASSIFIERS,
        metavar="NAME",
        help=f"any of {' '.join(CLASSIFIERS)} (default: nb knn)",
    )
    add("--folds", type=int, default=10, metavar="N", help="stratified folds (default: 10)")
    add("--fold-file", nargs="+", metavar="FILE", help="for each table, the fold of every row")

    group = parser.add_argument_group("long comparisons")
    group.add_argument(
        "--results",
        type=Path,
        metavar="FILE",
        help="write each cell here as it ends; the same command then resumes",
    )
    add_running(group, time_limit=60)
    arguments.add_options(parser, own=False)
    roles.add_flags(parser)
    arguments.add_reading(parser)


def add_running(group: Any, time_limit: float) -> None:
    """Add the flags that say where cells run, and for how long."""
    group.add_argument(
        "--time-limit",
        type=float,
        default=time_limit,
        metavar="S",
        help=f"CPU seconds for one method on one sample or fold (default: {time_limit:g})",
    )
    add = group.add_argument
    add("-j", "--jobs", type=int, default=-1, metavar="N", help="processes (default: all cores)")
    add("--cluster", metavar="ADDRESS", help="a Dask scheduler, which is sent your data")


def run(args: argparse.Namespace) -> None:
    if bool(args.show) == bool(args.data):
        raise InputError(
            "Name the data to compare on, such as alarm, or else --show a results file."
        )
    from mbcore.evaluation import runner
    from mbcore.evaluation.comparison import Comparison

    if args.show:
        comparison = Comparison.load(args.show)
    else:
        with output.showing_progress(args.quiet):
            experiment = _experiment(args)
            rows = runner.run(experiment, args.results, args.jobs, args.cluster)
            comparison = Comparison.of(experiment, rows)
    ranked = _ranking(comparison, args.rank_by)
    if args.json:
        ranks = {"figure": ranked[0], **ranked[1].to_dict()} if ranked else None
        output.print_json(comparison.to_dict() | {"ranks": ranks})
    else:
        _print_tables(comparison)
        if ranked:
            _print_ranks(*ranked)
        elif args.rank_by:
            print(f"No ranks: they need {args.rank_by} for two methods on two data sets.")
    if comparison.rows and all(row.status in ("refused", "failed") for row in comparison.rows):
        raise InputError(f"No method could run. {comparison.rows[0].message}")


def _experiment(args: argparse.Namespace) -> Experiment:
    from mbcore.evaluation.experiment import Experiment
    from mbcore.networks.network import Network

    contenders = [entry for word in args.methods for entry in _contenders(word)]
    loaded = [_load(name, args) for name in args.data]
    tables = [i for i, data in enumerate(loaded) if not isinstance(data, Network)]
    for i, path in _paired(tables, args.truth, "--truth").items():
        from mbcore.networks.graph_files import read_graph

        loaded[i] = loaded[i].with_truth(read_graph(path, loaded[i].names))
    known = not tables or args.truth
    predicting = args.classifiers or args.fold_file
    if args.by == "truth" and predicting:
        raise InputError("Classifiers and folds play no part against a truth. Use --by accuracy.")
    by_truth = args.by == "truth" or (args.by is None and known and not predicting)
    common = {k: v for k, v in arguments.options(args).items() if k not in ("exclude", "keep")}
    return Experiment(
        _sources(args, loaded, _paired(tables, args.fold_file, "--fold-file"), bool(by_truth)),
        contenders,
        classifiers=() if by_truth else tuple(args.classifiers or ("nb", "knn")),
        repeats=args.seeds if by_truth else args.folds,
        seed=common.pop("seed", 0),
        time_limit=args.time_limit,
        common=common,
    ).with_baselines()


def _load(name: str, args: argparse.Namespace) -> Any:
    from mbcore.networks.bundled import load_network
    from mbcore.networks.formats import SUFFIXES
    from mbcore.reading import bundled_tables

    if name in bundled_tables.TABLES:
        return bundled_tables.load_table(name)
    is_network = name.lower().removesuffix(".gz").rpartition(".")[2] in SUFFIXES
    if is_network or not (Path(name).suffix or Path(name).is_file()):
        return load_network(name)
    return arguments.read(name, args)


def _paired(places: list[int], values: list[str] | None, flag: str) -> dict[int, str]:
    """Give each data set its value of a flag. A single value serves them all."""
    if not values:
        return {}
    if not places or len(values) not in (1, len(places)):
        raise InputError(f"{flag} has {len(values)} for {len(places)} tables. Give one for each.")
    return dict(zip(places, values * len(places), strict=False))


def _sources(
    args: argparse.Namespace,
    loaded: list[Network | Dataset],
    fold_files: dict[int, str],
    by_truth: bool,
) -> list[Source]:
    from mbcore.evaluation.cross_validation import read_folds
    from mbcore.evaluation.experiment import Source
    from mbcore.networks.network import Network
    from mbcore.reading import bundled_tables

    if fold_files and args.rows:
        raise InputError("Given folds cover a whole table. Leave out --rows or --fold-file.")
    targets = _paired(list(range(len(loaded))), args.target, "--target")
    short = [Path(name).name for name in args.data]
    sources = []
    for i, data in enumerate(loaded):
        name = short[i] if short.count(short[i]) == 1 else args.data[i]
        target, sizes = targets.get(i), args.rows or [None]
        if isinstance(data, Network):
            target = target or (None if by_truth else data.default_target)
            sizes = args.rows or [NETWORK_ROWS]
        elif args.data[i] in bundled_tables.TABLES:
            target = target or bundled_tables.TARGET
        elif not (target or by_truth):
            raise InputError(f"Say which column of {name} to predict, with --target.")
        folds = read_folds(fold_files[i]) if i in fold_files else None
        columns = tuple(args.exclude), tuple(args.keep)
        named = (target,) if target else ()
        source = Source(name, data, named, None, folds, *columns, roles=roles.options(args))
        sources += [replace(source, rows=rows) for rows in sizes]
    return sources


def _contenders(word: str) -> list[Contender]:
    from mbcore.evaluation.experiment import Contender

    if word in ("every", "all", "causal"):
        return [
            Contender(m.name) for m in registry.METHODS.values() if m.causal or word != "causal"
        ]
    name, _, settings = word.partition(":")
    method, options = registry.find(name), {}
    for setting in filter(None, settings.split(",")):
        option, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"Cannot read {word!r}. Write settings as in dcmb:k_or=1,k_and=0.5.")
        options[option.replace("-", "_")] = _value(value)
    return [Contender(method.name, options, f"{method.title} {settings}".strip())]


def _value(text: str) -> Any:
    try:
        return json.loads(text.lower().replace("none", "null"))
    except ValueError:
        return text


def _ranking(comparison: Comparison, figure: str | None) -> tuple[str, Ranking] | None:
    from mbcore.view.measures import headline

    figure = figure or headline(comparison.figures())[0]
    ranking = comparison.ranking(figure)
    return (figure, ranking) if ranking else None


def _print_tables(comparison: Comparison) -> None:
    from mbcore.view import measures

    for case, summaries in comparison.summaries.items():
        if summaries:
            print(output.printable(measures.caption(comparison, case)) + "\n")
            figures = measures.headline(comparison.figures(case.data))
            header, *lines = measures.table(comparison, case, figures)
            output.print_table(header, lines)
            print()
    if comparison.pending:
        print(f"Unfinished: {comparison.pending:,} cells remain. Repeat the command that made it.")


def _print_ranks(figure: str, ranking: Ranking) -> None:
    from mbcore.view.measures import label

    print(f"Mean rank by {label(figure)} (critical difference {ranking.critical_difference:.2f})\n")
    lines = [(name, f"{value:.2f}") for name, value in ranking.mean_ranks.items()]
    output.print_table(("Method", "Rank"), lines)
    print("\n" + output.printable(ranking.verdict()))
