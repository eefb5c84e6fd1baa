"""How often the 95% intervals cover the truth, and how often paired tests raise false alarms.

python -m tests.calibration.intervals [--effort 1] [--seed 0] [--every-scenario]
"""

import argparse
import sys
from collections import defaultdict

import numpy as np

from bench.core.protocol import Protocol
from bench.stats.compare import ALPHA, paired
from bench.stats.intervals import estimate, prediction_interval
from bench.stats.metrics import METRICS
from bench.stats.pool import pool_of
from bench.stats.selection import accuracy
from tests.calibration.studies import (
    Design,
    Scenario,
    draw_cohort,
    draw_columns,
    fit,
    predict,
    true_rates,
)

LEAST_COVERAGE, MOST_FALSE_ALARMS = 0.94, 0.06
# Splitting is slow and does not depend on the columns, so studies take turns with the cohorts.
COHORTS = 50


def held_out(share, repeats, validation_share=0.0):
    return Protocol("sound", test_share=share, repeats=repeats, validation_share=validation_share)


def five_folds(repeats):
    return Protocol("sound", folds=5, repeats=repeats, validation_share=0)


DESIGNS = (
    Design("80/20", 871, 0.46, held_out(0.2, 1, 0.125), 1500),
    Design("80/20", 100, 0.46, held_out(0.2, 1, 0.125), 1500),
    Design("5 × 80/20", 871, 0.46, held_out(0.2, 5, 0.125), 600),
    Design("5 × 80/20", 100, 0.46, held_out(0.2, 5, 0.125), 600),
    Design("5-fold", 1100, 0.36, five_folds(1), 600),
    Design("5-fold", 200, 0.36, five_folds(1), 600),
    Design("3 × 5-fold", 1100, 0.36, five_folds(3), 300),
    Design("10 × 5-fold", 200, 0.36, five_folds(10), 300),
    Design("5 × 70/30", 701, 0.27, held_out(0.3, 5), 600),
    Design("10 × 70/30", 701, 0.27, held_out(0.3, 10), 300),
    Design("30 × 70/30", 701, 0.27, held_out(0.3, 30), 300),
)
SCENARIOS = (
    Scenario("chance", 0.0),
    Scenario("moderate", 1.3),
    Scenario("unstable", 1.3, stump=True),
    Scenario("near perfect", 5.0),
    Scenario("mislabelled", 5.0, mislabelled=0.02),
)
# IoU and Youden's J are left out: their intervals cover exactly when those of F1 and balanced
# accuracy do.
OTHER_METRICS = (
    "sensitivity",
    "specificity",
    "precision",
    "balanced_accuracy",
    "f1",
    "rms_sensitivity_specificity",
)
COVERAGE = {
    "Accuracy": ("accuracy",),
    "AUC": ("auc",),
    "Other metrics": tuple(f"{metric} of the fitted models" for metric in OTHER_METRICS),
    "Prediction": ("a study like ours", "a study of one split"),
}
FALSE_ALARMS = {
    "False alarms, accuracy": ("paired accuracy",),
    "False alarms, others": ("paired balanced_accuracy", "paired auc"),
}


def true_score(metric, rates, prevalence):
    sensitivity, specificity, auc = rates
    if metric == "auc":
        return auc
    tp, tn = prevalence * sensitivity, (1 - prevalence) * specificity
    return METRICS[metric].from_counts(tp, 1 - prevalence - tn, tn, prevalence - tp)


def covers(interval, truth):
    return interval.low - 1e-12 <= truth <= interval.high + 1e-12


def simulate(design, cohorts, scenario, studies, rng):
    """For each figure, whether it covered, or raised an alarm, in each study that defines it."""
    events = defaultdict(list)
    one_split = len(cohorts[0].test) == 1
    estimates, rates, earlier = [], [], None
    for study in range(studies):
        cohort = cohorts[study % len(cohorts)]
        first, second = draw_columns(cohort, scenario, rng)
        models = fit(cohort, first, scenario)
        a = predict(cohort, first, models)
        estimates.append({name: estimate(a, name) for name in ("accuracy", "auc", *OTHER_METRICS)})
        rates.append(true_rates(models, scenario))

        # One split speaks of two fitted models, which are equally good if they share their
        # weights. Several speak of two ways to learn, so each arm is fitted for itself.
        refitted = predict(cohort, second, fit(cohort, second, scenario))
        b = predict(cohort, second, models) if one_split else refitted
        for metric in ("accuracy", "balanced_accuracy", "auc"):
            events[f"paired {metric}"].append(paired(a, b, metric).p < ALPHA)
        if one_split:
            events["refitted"].append(paired(a, refitted).p < ALPHA)

        if earlier:
            others = {"a study like ours": earlier, "a study of one split": earlier[:1]}
            for name, other in others.items():
                interval = prediction_interval(a, "accuracy", pool_of(other).samples)
                events[name].append(covers(interval, accuracy(other)))
        earlier = a

    expected = np.mean(rates, axis=0)
    for found, own in zip(estimates, rates, strict=True):
        for metric, interval in found.items():
            if interval:
                fitted = true_score(metric, own, design.prevalence)
                truth = fitted if one_split else true_score(metric, expected, design.prevalence)
                events[metric].append(covers(interval, truth))
                events[f"{metric} of the fitted models"].append(covers(interval, fitted))
    return events


def percent(rate, error):
    return f"{100 * rate:.1f} ± {100 * error:.1f}"


def worst(runs, figures, choose):
    """The worst rate of these figures in any run, with its Monte Carlo standard error."""
    samples = (events[figure] for events in runs for figure in figures if events[figure])
    chosen = choose(samples, key=np.mean)
    rate = np.mean(chosen)
    return rate, np.sqrt(rate * (1 - rate) / len(chosen))


def print_row(heading, runs):
    """Print a line of the table, and return how many of its figures miss their target."""
    coverage = [worst(runs, figures, min) for figures in COVERAGE.values()]
    alarms = [worst(runs, figures, max) for figures in FALSE_ALARMS.values()]
    missed = [rate < LEAST_COVERAGE for rate, _ in coverage]
    missed += [rate > MOST_FALSE_ALARMS for rate, _ in alarms]
    cells = [
        percent(*figure) + (" (missed)" if miss else "")
        for figure, miss in zip(coverage + alarms, missed, strict=True)
    ]
    print("|", " | ".join([*heading, *cells]), "|", flush=True)
    return sum(missed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--effort", type=float, default=1, help="multiplies the number of studies")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--every-scenario", action="store_true", help="also a line for each")
    options = parser.parse_args()

    print("Percent of studies ± Monte Carlo standard error, in the worst of these scenarios:")
    print(", ".join(scenario.name for scenario in SCENARIOS), end="\n\n")
    headings = ["Splits", "Rows", "Studies", *COVERAGE, *FALSE_ALARMS]
    print("|", " | ".join(headings), "|\n|" + "---|" * len(headings))
    missed, all_runs = 0, []
    for grouped in (False, True):
        for index, design in enumerate(DESIGNS):
            rng = np.random.default_rng([options.seed, grouped, index])
            studies = max(round(design.studies * options.effort), 2)
            cohorts = [draw_cohort(design, grouped, rng) for _ in range(min(COHORTS, studies))]
            runs = [simulate(design, cohorts, scenario, studies, rng) for scenario in SCENARIOS]
            name = design.name + (", grouped" if grouped else "")
            missed += print_row([name, f"{design.n:,}", f"{studies:,}"], runs)
            all_runs += runs
            if options.every_scenario:
                for scenario, events in zip(SCENARIOS, runs, strict=True):
                    print_row([f"… {scenario.name}", "", ""], [events])

    print(f"\nFigures that miss their target: {missed}\n\nWhat the methods do not claim:")
    alarms = percent(*worst(all_runs, ["refitted"], max))
    print(f"False alarms on one split, between two equally good ways to learn: {alarms}")
    for metric in OTHER_METRICS:
        print(f"Coverage of the expected {metric}:", end=" ")
        for index, scenario in enumerate(SCENARIOS):
            runs = all_runs[index :: len(SCENARIOS)]
            print(f"{scenario.name} {percent(*worst(runs, [metric], min))}", end="; ")
        print()
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
