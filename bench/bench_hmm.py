"""Any discrete HMM through SQL, beside hmmlearn and GHMM on data they already hold in memory."""

import sys
from functools import partial
from typing import Any

import numpy as np
from harness import Work, best_times, discarding, heading, report_cost, report_speedup, sql
from hmm_peers import (
    Data,
    Model,
    ghmm_fit,
    ghmm_score,
    hmmlearn_fit,
    hmmlearn_fit_each,
    hmmlearn_model,
    random_model,
)

# Our time for this many iterations includes reading the table. A peer's has no such fixed part, so
# fewer measure it; and GHMM stops by itself once a short sequence has converged.
ITERATIONS = 50
PEER_ITERATIONS = 3
PEER_ITERATIONS_EACH = 15
TOLERANCE = 1e-8

random = np.random.default_rng(1)


def load(truth: Model, lengths: Any) -> Data:
    """Simulates into the table `sequences`, and returns the same for the peers."""
    sql(
        f"""DROP TABLE IF EXISTS sequences, steps;
        CREATE TABLE sequences AS
        SELECT id, ARRAY(SELECT symbol FROM hmm_simulate({truth.literal()}, length, id)) AS symbols
        FROM unnest(%s) WITH ORDINALITY AS _ (length, id);
        ANALYZE sequences""",
        [[int(length) for length in lengths]],
    )
    rows = sql("SELECT symbols FROM sequences ORDER BY id")
    symbols = np.concatenate([row[0] for row in rows]) - 1
    return Data(symbols.astype(np.int32), np.array(lengths, np.int32))


def case(states: int, symbols: int, lengths: Any) -> tuple[str, Model, Data]:
    """A label, a model to start from, and data from another model."""
    low, high = min(lengths), max(lengths)
    shape = f"{len(lengths):,} × {high:,}" if low == high else f"{len(lengths):,} × {low}–{high}"
    data = load(random_model(random, states, symbols), lengths)
    return (
        f"{states} states, {symbols} symbols, {shape}",
        random_model(random, states, symbols),
        data,
    )


def race(label: str, ours: str, our_units: int, peers: dict[str, Work], peer_units: int) -> None:
    """Reports against the faster peer."""
    our_time, *times = best_times(ours, *peers.values(), repeats=3)
    time, peer = min(zip(times, peers, strict=True))
    report_speedup(label, our_time / our_units, peer, time / peer_units)


def textbook(initial: Model, iterations: int) -> str:
    return (
        f"hmm_options(initial => {initial.literal()}, max_iterations => {iterations},"
        " tolerance => 0, accelerate => false)"
    )


def race_pooled(label: str, initial: Model, data: Data) -> None:
    ours = f"SELECT hmm_fit_pooled(symbols, {textbook(initial, ITERATIONS)}) FROM sequences"
    peers: dict[str, Work] = {
        "hmmlearn": partial(hmmlearn_fit, initial, data, PEER_ITERATIONS),
        "GHMM": partial(ghmm_fit, initial, data, PEER_ITERATIONS),
    }
    steps = len(data.symbols)
    race(label, discarding(ours), steps * ITERATIONS, peers, steps * PEER_ITERATIONS)


def fitted(options: str) -> Model:
    query = f"SELECT (m).* FROM (SELECT hmm_fit_pooled(symbols, {options}) m FROM sequences) _"
    return Model(*map(np.array, sql(query)[0][:3]))


def agreement() -> None:
    print("\n### HMM: largest difference in a parameter after the same textbook steps\n")
    print("| Work | From hmmlearn, 25 steps | From GHMM, 3 steps |\n|---|---|---|")
    for states, symbols in (2, 2), (3, 2), (4, 9), (7, 5), (33, 16):
        for lengths in random.integers(1, 200, 30), [5000]:
            label, initial, data = case(states, symbols, lengths)
            ours = fitted(textbook(initial, 25)).flat()
            first = abs(ours - hmmlearn_fit(initial, data, 25).flat()).max()
            ours = fitted(textbook(initial, PEER_ITERATIONS)).transition
            second = abs(ours - ghmm_fit(initial, data, PEER_ITERATIONS)).max()
            print(f"| {label} | {first:.1e} | {second:.1e} |")
            if not first < 1e-8:
                sys.exit("conjhmm and hmmlearn disagree")


def pooled() -> None:
    heading("hmm_fit_pooled: time for a step of an iteration")
    for states, symbols in (2, 2), (3, 2), (4, 4), (4, 1000), (5, 8), (8, 16), (9, 16), (13, 16):
        race_pooled(*case(states, symbols, [365] * 200))
    for states, count in (17, 100), (32, 50), (33, 50), (64, 20), (100, 10), (256, 2):
        race_pooled(*case(states, 16, [365] * count))
    for states, length in (2, 1_000_000), (3, 1_000_000), (4, 300_000), (5, 300_000), (32, 30_000):
        race_pooled(*case(states, 4, [length]))
    for states in 2, 3, 5, 9:
        race_pooled(*case(states, 16, random.geometric(1 / 12, 10_000)))

    label, initial, data = case(12, 16, [100] * 50)
    race_pooled(f"{label}, parameters near 0", fitted(textbook(initial, 3000)), data)


def per_group() -> None:
    heading("hmm_fit, a model for each sequence: time for a step of an iteration")
    for states, symbols, count, length in (
        (2, 2, 50, 365),
        (3, 2, 50, 365),
        (2, 4, 300, 30),
        (3, 4, 300, 30),
        (5, 4, 300, 30),
        (3, 4, 100, 100),
        (5, 8, 50, 365),
        (8, 16, 30, 365),
        (32, 16, 10, 365),
    ):
        label, initial, data = case(states, symbols, [length] * count)
        sql("""CREATE TABLE steps AS
            SELECT id, t, symbol FROM sequences, unnest(symbols) WITH ORDINALITY AS _ (symbol, t);
            ANALYZE steps""")
        options, steps = textbook(initial, ITERATIONS), len(data.symbols)
        peers: dict[str, Work] = {
            "hmmlearn": partial(hmmlearn_fit_each, initial, data, PEER_ITERATIONS_EACH),
            "GHMM": partial(ghmm_fit, initial, data, PEER_ITERATIONS_EACH, each=True),
        }
        for form, query in (
            ("rows", f"SELECT hmm_fit(symbol, {options} ORDER BY t) FROM steps GROUP BY id"),
            ("arrays", f"SELECT hmm_fit(symbols, {options}) FROM sequences"),
        ):
            race(
                f"{label}, from {form}",
                discarding(query),
                steps * ITERATIONS,
                peers,
                steps * PEER_ITERATIONS_EACH,
            )


def decode(peer: Any, data: Data) -> None:
    peer.predict(data.symbols[:, None], data.lengths)
    peer.predict_proba(data.symbols[:, None], data.lengths)


def scoring() -> None:
    heading("Decoding and scoring: time for a step")
    for states, lengths in (
        (2, [365] * 1000),
        (3, [365] * 1000),
        (3, [500_000]),
        (5, [365] * 1000),
        (8, [365] * 500),
        (32, [365] * 100),
    ):
        label, model, data = case(states, 8, lengths)
        steps, peer, column = len(data.symbols), hmmlearn_model(model), data.symbols[:, None]
        for function, method in ("hmm_viterbi", peer.predict), ("hmm_log_likelihood", peer.score):
            peers: dict[str, Work] = {
                "hmmlearn": partial(method, column, data.lengths),
                "GHMM": partial(ghmm_score, model, data, function == "hmm_viterbi"),
            }
            ours = discarding(f"SELECT {function}({model.literal()}, symbols) FROM sequences")
            race(f"{function}, {label}", ours, steps, peers, steps)
        ours = discarding(
            f"SELECT hmm_state_probabilities({model.literal()}, symbols) FROM sequences"
        )
        peers = {"hmmlearn": partial(peer.predict_proba, column, data.lengths)}
        race(f"hmm_state_probabilities, {label}", ours, steps, peers, steps)
        ours = f"SELECT count(*) FROM sequences, hmm_decode({model.literal()}, symbols)"
        race(f"hmm_decode, {label}", ours, steps, {"hmmlearn": partial(decode, peer, data)}, steps)
        bare = "SELECT count(*) FROM sequences, unnest(symbols)"
        decoding, unnesting = best_times(ours, bare, repeats=3)
        report_cost(f"hmm_decode, {label}", decoding / steps, "unnest", unnesting / steps)


def convergence() -> None:
    heading("Time to convergence, from the same start and to the same relative gain")
    for states, symbols, count in (2, 4, 100), (3, 6, 50), (5, 8, 25), (8, 16, 15):
        label, initial, data = case(states, symbols, [365] * count)
        options = f"hmm_options(initial => {initial.literal()}, tolerance => {TOLERANCE})"
        ours = f"SELECT (hmm_fit_pooled(symbols, {options})).log_likelihood FROM sequences"
        reached = sql(ours)[0][0]
        with_hmmlearn = partial(hmmlearn_fit, initial, data, 10_000, TOLERANCE * -reached)
        with_ghmm = partial(ghmm_fit, initial, data, 10_000, TOLERANCE)
        lead = reached - ghmm_score(with_hmmlearn(), data, best_path=False)
        label += f" (log-likelihood {lead:+.2f} on hmmlearn's)"
        race(label, ours, 1, {"hmmlearn": with_hmmlearn, "GHMM": with_ghmm}, 1)


for part in agreement, pooled, per_group, scoring, convergence:
    part()
