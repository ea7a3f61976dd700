"""Write networks/*.json: LUCAS from its published tables, the rest from pgmpy's BIF files.

Run `python sample_data/build_networks.py`.
"""

import json
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

import numpy as np

from mbcore.networks.formats import read_network
from mbcore.networks.network import Variable

# The parents of each variable, and P(yes) indexed by their states, "no" first.
LUCAS = {
    "Anxiety": ((), 0.64277),
    "Peer_Pressure": ((), 0.32997),
    "Genetics": ((), 0.15953),
    "Allergy": ((), 0.32841),
    "Born_an_Even_Day": ((), 0.5),
    "Smoking": (("Peer_Pressure", "Anxiety"), [[0.43118, 0.8686], [0.74591, 0.91576]]),
    "Yellow_Fingers": (("Smoking",), [0.23119, 0.95372]),
    "Lung_cancer": (("Genetics", "Smoking"), [[0.23146, 0.83934], [0.86996, 0.99351]]),
    "Attention_Disorder": (("Genetics",), [0.28956, 0.68706]),
    "Coughing": (("Allergy", "Lung_cancer"), [[0.1347, 0.7664], [0.64592, 0.99947]]),
    "Fatigue": (("Lung_cancer", "Coughing"), [[0.35212, 0.80016], [0.56514, 0.89589]]),
    "Car_Accident": (("Attention_Disorder", "Fatigue"), [[0.2274, 0.78861], [0.779, 0.97169]]),
}

# The default target, what the network is about, and its authors.
FROM_BIF = {
    "asia": ("lung", "A small chest clinic.", "Lauritzen and Spiegelhalter (1988)"),
    "sachs": ("Mek", "Protein signalling in human immune cells.", "Sachs and others (2005)"),
    "child": ("Disease", "Congenital heart disease in babies.", "Spiegelhalter and Cowell (1992)"),
    "insurance": ("Accident", "The risks of insuring a car.", "Binder and others (1997)"),
    "alarm": ("HR", "Monitoring a patient in intensive care.", "Beinlich and others (1989)"),
    "hailfinder": ("PlainsFcst", "Forecasting severe weather.", "Abramson and others (1996)"),
    "hepar2": ("Cirrhosis", "Diagnosing liver disorders.", "Onisko (2003)"),
    "win95pts": ("PrtData", "Troubleshooting a printer in Windows 95.", None),
    "andes": (None, "Tutoring a student in physics.", "Conati and others (1997)"),
    "pigs": (None, "A pedigree of breeding pigs.", None),
}


def write(name: str, variables: Mapping[str, Variable], **about: str | None) -> None:
    stored = {x: [v.states, v.parents, v.table.round(10).tolist()] for x, v in variables.items()}
    text = json.dumps({**about, "variables": stored}, separators=(",", ":"))
    (Path(__file__).parent / "networks" / f"{name}.json").write_text(text + "\n", "utf-8")


def main() -> None:
    write(
        "lucas",
        {
            name: Variable(("no", "yes"), parents, np.stack([1 - np.array(yes), yes], axis=-1))
            for name, (parents, yes) in LUCAS.items()
        },
        target="Lung_cancer",
        description="An invented story of lung cancer, its causes and its effects.",
        credit="Guyon and others, the Causality Workbench.",
    )
    for name, (target, description, authors) in FROM_BIF.items():
        network = read_network(str(files("pgmpy") / "utils" / "example_models" / f"{name}.bif.gz"))
        source = "From the bnlearn network repository."
        credit = f"{authors}. {source}" if authors else source
        write(name, network.variables, target=target, description=description, credit=credit)


if __name__ == "__main__":
    main()
