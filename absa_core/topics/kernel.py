"""Stochastic gradient descent on equation 9, compiled, over flat arrays.

Equations 1 and 2 use negative sampling. All the pairs of a window share their centre word, so
they can share one draw of negatives, each weighted by the number of pairs: the same gradient in
expectation, from a third of the dot products.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np

from absa_core.common.arrays import Floats, Ints
from absa_core.topics.seeds import ASPECT

F = TypeVar("F", bound=Callable[..., Any])


LOCAL, DOCUMENT, TOPIC = 0, 1, 2

_GRID, _LIMIT = 1024, 8.0
_POINTS = (np.arange(_GRID) + 0.5) / _GRID * 2 * _LIMIT - _LIMIT
_SIGMOID = (1 / (1 + np.exp(-_POINTS))).astype(np.float32)
_SOFTPLUS = np.logaddexp(0, _POINTS).astype(np.float32)


class Weights(NamedTuple):
    """Float32 rows. `topics` holds the aspects, the sentiments, then each <sentiment, aspect>."""

    centres: Floats
    contexts: Floats
    documents: Floats
    topics: Floats


class Text(NamedTuple):
    """The sentences, each one's document, and per word its chance to survive subsampling.

    `noise` lists words in proportion to how often they are drawn as negatives.
    """

    tokens: Ints
    bounds: Ints
    documents: Ints
    keep: Floats
    noise: Ints


class Objective(NamedTuple):
    """`seeds` has a row (word, ASPECT or SENTIMENT, class) for each; none turns topics off."""

    window: int
    negatives: int
    document_weight: float
    topic_weight: float
    topic_interval: int
    aspects: int
    sentiments: int
    joint: bool
    seeds: Ints


def _compiled(function: F) -> F:
    options = {"nogil": True, "fastmath": True, "cache": True, "error_model": "numpy"}
    return cast(F, numba.njit(**options)(function))


def _inlined(function: F) -> F:
    return cast(F, numba.njit(inline="always", fastmath=True, error_model="numpy")(function))


@_inlined
def _advance(state: np.uint64) -> np.uint64:
    return state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)


@_inlined
def _below(state: np.uint64, limit: int) -> np.int64:
    return np.int64(((state >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))


@_inlined
def contrast(
    centre: Floats,
    change: Floats,
    table: Floats,
    rows: Ints,
    steps: Floats,
    positives: int,
    count: int,
    rate: float,
    noise_weight: float,
    width: int,
) -> float:
    """Step `table[rows[:count]]`, the first `positives` towards `centre` and the rest away.

    The centre's own step is added to `change`, and `steps` is room to work in. Returns the loss.
    In three loops no row waits for the one before it, so the processor overlaps them.
    """
    loss = 0.0
    for place in range(count):
        row = np.uint64(rows[place])
        score = np.float32(0)
        for d in range(width):
            score += centre[d] * table[row, d]
        steps[place] = score
    for place in range(count):
        point = (steps[place] + np.float32(_LIMIT)) * np.float32(_GRID / _LIMIT / 2)
        cell = min(max(int(point), 0), _GRID - 1)
        if place < positives:
            steps[place] = np.float32(rate) * _SIGMOID[_GRID - 1 - cell]
            loss += _SOFTPLUS[_GRID - 1 - cell]
        else:
            steps[place] = np.float32(-rate * noise_weight) * _SIGMOID[cell]
            loss += noise_weight * _SOFTPLUS[cell]
    for place in range(count):
        row, step = np.uint64(rows[place]), steps[place]
        for d in range(width):
            value = table[row, d]
            change[d] += step * value
            table[row, d] = value + step * centre[d]
    return loss


@_compiled
def topic_step(
    word: Floats, topics: Floats, axis: int, label: int, goal: Objective, rate: float
) -> float:
    """Step one seed word and the topics down equations 3-8. Returns the loss."""
    pure = goal.aspects + goal.sentiments
    used = len(topics) if goal.joint else pure
    odds, slope = np.zeros(used), np.zeros(used)
    for topic in range(used):
        score = np.float32(0)
        for d in range(len(word)):
            score += word[d] * topics[topic, d]
        odds[topic] = np.exp(min(max(np.float64(score), -300.0), 300.0))

    # Equations 3-4: the seed predicts its own pure topic.
    first, last = (0, goal.aspects) if axis == ASPECT else (goal.aspects, pure)
    total = 0.0
    for topic in range(first, last):
        total += odds[topic]
    for topic in range(first, last):
        slope[topic] = odds[topic] / total
    slope[first + label] -= 1
    loss = -np.log(odds[first + label] / total)

    if goal.joint:
        # Equations 5-6: so does the marginal of the joint topics. Equations 7-8: the marginal
        # along the other axis is uniform.
        others = goal.sentiments if axis == ASPECT else goal.aspects
        across, own, total = np.zeros(others), 0.0, 0.0
        for final in (False, True):
            for topic in range(pure, used):
                sentiment, aspect = divmod(topic - pure, goal.aspects)
                mine, other = (aspect, sentiment) if axis == ASPECT else (sentiment, aspect)
                if final:
                    slope[topic] = odds[topic] * (
                        2 / total - (mine == label) / own - 1 / (others * across[other])
                    )
                else:
                    total += odds[topic]
                    across[other] += odds[topic]
                    own += (mine == label) * odds[topic]
        loss -= np.log(own / total)
        for other in range(others):
            loss -= np.log(others * across[other] / total) / others

    change = np.zeros(len(word), np.float32)
    for topic in range(used):
        step = np.float32(-rate * slope[topic])
        for d in range(len(word)):
            change[d] += step * topics[topic, d]
            topics[topic, d] += step * word[d]
    for d in range(len(word)):
        word[d] += change[d]
    return float(loss)


@cache
def sweeper(width: int) -> Callable[[Weights, Text, Objective, Ints, float, float, int], Floats]:
    """Compile the pass for one row width: with it constant, the loops unroll into vector code."""

    def sweep(
        weights: Weights,
        text: Text,
        goal: Objective,
        sentences: Ints,
        first_rate: float,
        last_rate: float,
        seed: int,
    ) -> Floats:
        """Train on the sentences. Returns summed losses (row 0) and their counts (row 1)."""
        centres, contexts, documents, topics = weights
        tokens, bounds, document_of, keep, noise = text
        totals = np.zeros((2, 3))
        longest = 0
        for sentence in sentences:
            longest = max(longest, bounds[sentence + 1] - bounds[sentence])
        kept = np.empty(longest, np.int32)
        rows = np.empty(2 * goal.window + goal.negatives, np.int32)
        steps = np.empty(len(rows) + 1, np.float32)
        others = np.empty(1 + goal.negatives, np.int32)
        centre, change = np.empty(width, np.float32), np.empty(width, np.float32)
        state, due = _advance(np.uint64(seed)), 0

        for done in range(len(sentences)):
            sentence = sentences[done]
            rate = first_rate + (last_rate - first_rate) * done / len(sentences)
            length = 0
            for place in range(bounds[sentence], bounds[sentence + 1]):
                state = _advance(state)
                kept[length] = tokens[place]
                length += _below(state, 1 << 24) < keep[tokens[place]] * (1 << 24)

            # The words of a sentence share its negative documents, which so stay in the cache.
            others[0] = document_of[sentence]
            for draw in range(goal.negatives):
                state = _advance(state)
                others[1 + draw] = _below(state, len(documents))

            local, whole = 0.0, 0.0
            for place in range(length):
                word = np.uint64(kept[place])
                state = _advance(state)
                reach = 1 + int(_below(state, goal.window))
                pairs = 0
                for near in range(max(0, place - reach), min(length, place + reach + 1)):
                    rows[pairs] = kept[near]
                    pairs += near != place
                for draw in range(goal.negatives):
                    state = _advance(state)
                    rows[pairs + draw] = noise[_below(state, len(noise))]
                for d in range(width):
                    centre[d], change[d] = centres[word, d], 0
                count = pairs + goal.negatives
                local += contrast(
                    centre, change, contexts, rows, steps, pairs, count, rate, pairs, width
                )
                if goal.document_weight > 0:
                    pull = rate * goal.document_weight
                    whole += contrast(
                        centre, change, documents, others, steps, 1, len(others), pull, 1.0, width
                    )
                for d in range(width):
                    centres[word, d] += change[d]
            totals[0, LOCAL] += local
            totals[0, DOCUMENT] += whole
            totals[1, LOCAL] += length
            totals[1, DOCUMENT] += length

            due += length
            while len(goal.seeds) and due >= goal.topic_interval:
                due -= goal.topic_interval
                state = _advance(state)
                chosen = _below(state, len(goal.seeds))
                term, axis, label = (
                    goal.seeds[chosen, 0],
                    goal.seeds[chosen, 1],
                    goal.seeds[chosen, 2],
                )
                pull = rate * goal.topic_weight
                totals[0, TOPIC] += topic_step(centres[term], topics, axis, label, goal, pull)
                totals[1, TOPIC] += 1
        return totals

    # Numba names cached code by the function, and one process may load that of two widths.
    sweep.__qualname__ += f"_{width}"
    return _compiled(sweep)
