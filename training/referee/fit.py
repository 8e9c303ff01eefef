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
    holds = np.array([[name == ALWAYS or name in case for name in names] for case in cases], float).reshape(
        -1, len(names)
    )
    seen = np.array([[counts[Charge(question, case, it)] for it in outcomes] for case in cases], float).reshape(
        -1, len(outcomes)
    )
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
        name: {it: round(weight, 1) for it, weight in zip(outcomes, row.tolist(), strict=True) if abs(weight) >= _LEAST}
        for name, row in zip(names, weights, strict=True)
    }


def as_toml(weights: Weights) -> str:
    lines = []
    for question, rows in weights.items():
        lines.append(f"\n[{question}]")
        for circumstance, row in rows.items():
            cells = ", ".join(
                f'"{outcome}" = {weight}' for outcome, weight in sorted(row.items(), key=lambda it: it[1])
            )
            lines.append(f'"{circumstance}" = {{ {cells} }}')
    return "\n".join(lines) + "\n"
