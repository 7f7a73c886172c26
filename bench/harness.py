"""What the benchmarks share: a connection, timing, and the printed table."""

import io
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import psycopg2

Work = str | Callable[[], object]


def _connect() -> Any:
    connection = psycopg2.connect("")
    connection.autocommit = True
    return connection


_connection = _connect()


def reconnect() -> None:
    """Moves to a new backend."""
    global _connection
    _connection.close()
    _connection = _connect()


def sql(statement: str, parameters: Any = None) -> list[tuple[Any, ...]]:
    """Runs a statement and returns its rows, if it has any."""
    with _connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return cursor.fetchall() if cursor.description else []


def copy_in(table: str, csv: str) -> None:
    """Loads rows of CSV that has no header."""
    with _connection.cursor() as cursor:
        cursor.copy_expert(f"COPY {table} FROM STDIN (FORMAT csv)", io.StringIO(csv))


def discarding(query: str) -> str:
    """The query with every output column computed and none sent to the client."""
    return f"EXPLAIN (ANALYZE, TIMING OFF) {query}"


def best_times(*works: Work, repeats: int = 5) -> list[float]:
    """Each one's best time in seconds. They take turns, so that noise falls on all alike."""
    best = [float("inf")] * len(works)
    for _ in range(repeats):
        for index, work in enumerate(works):
            start = time.perf_counter()
            if isinstance(work, str):
                sql(work)
            else:
                work()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def peak_megabytes(statement: str) -> float:
    """Runs a statement, and gives the most that the backend held beyond shared memory."""
    status = Path(f"/proc/{_connection.get_backend_pid()}/status")
    peak = 0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(sql, statement)
        while wait([running], timeout=0.002).not_done:
            peak = max(peak, int(status.read_text().split("RssAnon:")[1].split()[0]))
        running.result()
    return peak / 1024


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds / 1e-9:.3g} ns"


def heading(title: str) -> None:
    print(f"\n### {title}\n\n| Work | conjhmm | Against | Its time | Ratio |\n" + "|---" * 5 + "|")


def report_cost(work: str, ours: float, baseline: str, theirs: float) -> None:
    """A row for work that should cost little more than a baseline."""
    _row(work, ours, baseline, theirs, f"{ours / theirs:.2f} × the time")


def report_speedup(work: str, ours: float, peer: str, theirs: float) -> None:
    """A row for work that should beat a peer."""
    word = "faster" if ours <= theirs else "**slower**"
    _row(work, ours, peer, theirs, f"{max(theirs / ours, ours / theirs):,.1f} × {word}")


def _row(work: str, ours: float, other: str, theirs: float, ratio: str) -> None:
    print(f"| {work} | {duration(ours)} | {other} | {duration(theirs)} | {ratio} |", flush=True)
