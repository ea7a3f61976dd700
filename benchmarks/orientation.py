"""Compare MICI's collider rules by structural Hamming distance over many samples."""

import pandas as pd

import mbcore
from mbcore.networks.structure import differences

NETWORKS = ("lucas", "asia", "sachs", "child", "insurance", "alarm", "hailfinder", "win95pts")


def main() -> None:
    (option,) = (o for o in mbcore.METHODS["mici"].options if o.name == "colliders")
    rows = []
    for name in NETWORKS:
        network = mbcore.load_network(name)
        for size, seed in ((size, seed) for size in (500, 2000, 5000) for seed in range(10)):
            data = network.sample(size, seed=seed)
            for rule in option.choices:
                graph = mbcore.select(data, network.default_target, "mici", colliders=rule).graph
                found = differences(graph, network.graph)
                rows.append((name, rule, found.shd, len(found.reversed)))
    table = pd.DataFrame(rows, columns=["network", "rule", "SHD", "reversed"])
    print(table.pivot_table(index="network", columns="rule", margins=True).round(2))


if __name__ == "__main__":
    main()
