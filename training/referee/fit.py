"""Turns counts into costs: what each circumstance adds to each outcome, so that the counts become likeliest.

This is multinomial logistic regression. A weak pull towards nothing keeps what was never seen rare, but not impossible.
"""

from collections import Counter

import numpy as np

from companion.referee.costs import ALWAYS, WAYS, Charge, Weights

_PULL = 0.25  # a weight is expected to lie within about 1 / sqrt(_PULL) of nothing
_STEPS = 25  # of Newton's method for each outcome, by when no weight moves by a hundredth
_LEAST = 0.05  # a smaller weight is left out of the file


def fitted(counts: Counter[Charge]) -> Weights:
    return {question: _answer(question, counts) for question in WAYS}


def _answer(question: str, counts: Counter[Charge]) -> dict[str, dict[str, float]]:
    cases = sorted({it.circumstances for it in counts if it.question == question})
    names, outcomes = [ALWAYS, *sorted({name for case in cases for name in case})], list(WAYS[question])
    holds = np.array([name == ALWAYS or name in case for case in cases for name in names], float)
    seen = np.array([counts[Charge(question, case, it)] for case in cases for it in outcomes], float)
    holds, seen = holds.reshape(-1, len(names)), seen.reshape(-1, len(outcomes))
    totals, weights = seen.sum(1), np.zeros((len(names), len(outcomes)))
    for _ in range(_STEPS):
        for column in range(len(outcomes)):
            odds = np.exp(-holds @ weights)
            share = odds[:, column] / odds.sum(1)
            slope = holds.T @ (seen[:, column] - totals * share) + _PULL * weights[:, column]
            curve = (holds.T * totals * share * (1 - share)) @ holds + _PULL * np.eye(len(names))
            step = np.linalg.solve(curve, slope)
            weights[:, column] -= step / max(1.0, np.abs(step).max())
    return {
        outcome: {name: round(it, 1) for name, it in zip(names, row.tolist(), strict=True) if abs(it) >= _LEAST}
        for outcome, row in zip(outcomes, weights.T, strict=True)
    }


def as_toml(weights: Weights) -> str:
    lines = []
    for question, rows in weights.items():
        for outcome, row in ((outcome, row) for outcome, row in rows.items() if row):
            cells = ", ".join(f'"{name}" = {weight}' for name, weight in sorted(row.items(), key=lambda it: it[1]))
            lines.append(f'{question}."{outcome}" = {{ {cells} }}\n')
    return "".join(lines)
