"""Simulated networks with planted domain pairs, to try methods where the truth is known."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ppi.core.errors import InputError, LimitError
from ppi.core.options import Options, option
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints, pair_keys
from ppi.domains.model.prediction import DomainPairSums, to_probability, to_rate
from ppi.domains.network.annotation import Annotation
from ppi.domains.network.domain_pairs import DomainPairs

# The family of rank r is drawn in proportion to (r + offset) ** -exponent.
_FREQUENCY_EXPONENT = 0.8
_FREQUENCY_OFFSET = 5
_PLANTED_PROBABILITIES = (0.3, 0.95)
_DOMAIN_LENGTHS = (40, 300)
_LINKER_LENGTHS = (5, 80)
# Strengths are Beta-distributed around the truth, as if from this many trials.
_STRENGTH_PRECISION = 20
_FALSE_STRENGTH = 0.1
_BYTES_PER_ROW = 200


class SimulationOptions(Options):
    proteins: int = option(1000, "How many proteins.", at_least=2)
    families: int | None = option(
        None, "How many domain families to draw from. Default: 0.4 a protein.", at_least=1
    )
    planted: int | None = option(
        None, "How many domain pairs interact. Default: 0.15 a protein.", at_least=1
    )
    domains_per_protein: float = option(1.8, "The mean number of domains.", at_least=1, at_most=50)
    missed: float = option(0.3, "The share of true interactions not seen.", at_least=0, below=1)
    noise: float = option(
        0.2, "The share of listed interactions that no domain pair explains.", at_least=0, below=1
    )
    stickiness: float = option(
        0.0,
        "How unevenly the noise falls on proteins: the standard deviation of their log rates.",
        at_least=0,
        at_most=5,
    )
    strengths: bool = option(False, "Give each interaction a strength.")
    seed: int = option(0, "The seed of the random numbers.", at_least=0)


@dataclass(frozen=True, eq=False)
class Simulation:
    # protein_a, protein_b and, on request, strength
    interactions: pd.DataFrame
    # protein, domain, start, end
    domains: pd.DataFrame
    # domain_a, domain_b, probability
    planted: pd.DataFrame


def simulate(
    options: SimulationOptions | None = None, runtime: Runtime | None = None
) -> Simulation:
    """Draw proteins and planted pairs, then interactions by p = 1 − Π(1 − λ), then errors."""
    options, runtime = options or SimulationOptions(), runtime or Runtime()
    random = np.random.default_rng(options.seed)
    _check_size(options.proteins * options.domains_per_protein + (options.families or 0), runtime)
    domains = _draw_domains(options, random)
    annotation = Annotation.from_tables(domains)
    planted = _plant(len(annotation.domains), options, random, runtime)
    probability = random.uniform(*_PLANTED_PROBABILITIES, len(planted)).round(3)
    true = _draw_true_pairs(annotation, planted, probability, random, runtime)
    seen = true[random.random(len(true)) >= options.missed]
    false_count = round(len(seen) * options.noise / (1 - options.noise))
    _check_size(len(seen) + false_count, runtime)
    keys = np.union1d(seen, _draw_false_pairs(false_count, options, random))
    first, second = np.divmod(keys, options.proteins)
    names = annotation.proteins
    interactions = pd.DataFrame({"protein_a": names.take(first), "protein_b": names.take(second)})
    if options.strengths:
        rates = DomainPairSums(annotation, planted, to_rate(probability)).pairs(first, second)
        mean = np.clip(to_probability(rates), _FALSE_STRENGTH, 0.99)
        strength = random.beta(mean * _STRENGTH_PRECISION, (1 - mean) * _STRENGTH_PRECISION)
        interactions["strength"] = np.maximum(strength.round(3), 0.001)
    truth = {
        "domain_a": annotation.domains.take(planted.first),
        "domain_b": annotation.domains.take(planted.second),
        "probability": probability,
    }
    return Simulation(interactions, domains, pd.DataFrame(truth))


def _check_size(rows: float, runtime: Runtime) -> None:
    runtime.step("Simulating")
    if rows * _BYTES_PER_ROW > runtime.memory_limit:
        raise LimitError(
            f"This simulation would draw about {rows:,.0f} rows, too many for the memory limit of "
            f"{runtime.memory_limit / 1e9:.3g} GB. Ask for fewer proteins or planted pairs."
        )


def _names(prefix: str, numbers: Ints, count: int) -> pd.Series:
    return prefix + pd.Series(numbers + 1).astype("str").str.zfill(len(str(count)))


def _draw_domains(options: SimulationOptions, random: np.random.Generator) -> pd.DataFrame:
    families = options.families or max(2, round(0.4 * options.proteins))
    frequency = (np.arange(families) + _FREQUENCY_OFFSET) ** -_FREQUENCY_EXPONENT
    counts = random.geometric(1 / options.domains_per_protein, options.proteins)
    protein = np.repeat(np.arange(options.proteins), counts)
    family = random.choice(families, len(protein), p=frequency / frequency.sum())
    length = random.integers(*_DOMAIN_LENGTHS, families)[family]
    spans = pd.Series(length + random.integers(*_LINKER_LENGTHS, len(protein)))
    end = spans.groupby(protein).cumsum()
    return pd.DataFrame(
        {
            "protein": _names("SIM", protein, options.proteins),
            "domain": _names("DOM", family, families),
            "start": end - length + 1,
            "end": end,
        }
    )


def _plant(
    families: int, options: SimulationOptions, random: np.random.Generator, runtime: Runtime
) -> DomainPairs:
    possible = families * (families + 1) // 2
    count = options.planted or min(possible, max(1, round(0.15 * options.proteins)))
    if count > possible:
        raise InputError(
            f"Cannot plant {count:,} pairs: the {families:,} families drawn make {possible:,}."
        )
    _check_size(count, runtime)
    # Pairs are numbered along the rows of a lower triangle.
    numbers = random.choice(possible, count, replace=False)
    row_starts = np.cumsum(np.arange(families))
    second = np.searchsorted(row_starts, numbers, side="right") - 1
    first = numbers - row_starts[second]
    return DomainPairs(first, second, families)[np.lexsort((second, first))]


def _draw_true_pairs(
    annotation: Annotation,
    planted: DomainPairs,
    probability: Floats,
    random: np.random.Generator,
    runtime: Runtime,
) -> Ints:
    """One independent trial for each planted pair in each protein pair that holds it."""
    holders = annotation.incidence.sum(axis=0)
    _check_size(holders[planted.first] @ holders[planted.second], runtime)
    keys: list[Ints] = []
    for first, second, own in zip(planted.first, planted.second, probability, strict=True):
        runtime.step("Simulating", len(keys), len(planted))
        left, right = annotation.proteins_with(first), annotation.proteins_with(second)
        holding = np.unique(pair_keys(left[:, None], right, len(annotation.proteins)))
        keys.append(holding[random.random(len(holding)) < own])
    return np.unique(np.concatenate(keys))


def _draw_false_pairs(count: int, options: SimulationOptions, random: np.random.Generator) -> Ints:
    rate = random.lognormal(0, options.stickiness, options.proteins)
    first, second = random.choice(options.proteins, (2, count), p=rate / rate.sum())
    return pair_keys(first, second, options.proteins)
