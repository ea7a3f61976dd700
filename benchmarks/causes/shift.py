"""CPU time on Alarm with 5,000 rows: to train the models, which hiding a variable also takes, and
to answer an intervention. Each is the worst over four targets.
"""

import time

import mbcore
from benchmarks.timing import Row, duration
from mbcore.direction.shift import Predictors


def measure() -> list[Row]:
    alarm = mbcore.load_network("alarm")
    Predictors(alarm, "HR", 100)  # Pays for the imports.
    times = []
    for target in ("HR", "VENTLUNG", "INTUBATION", "CATECHOL"):
        began = time.process_time()
        trained = Predictors(alarm, target, 5000)
        ready = time.process_time()
        trained.shift({next(iter(alarm.graph.succ[target])): None})
        times.append((ready - began, time.process_time() - ready))
    training, answering = map(max, zip(*times, strict=True))
    return [{"Training": duration(training), "An intervention": duration(answering)}]
