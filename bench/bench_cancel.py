"""How long after statement_timeout each long computation stops. The aim is 100 ms."""

import time
from pathlib import Path

from harness import duration, sql
from psycopg2.errors import QueryCanceled

# Spread out, so that they fall in different phases of the work.
TIMEOUTS_MS = (10, 25, 60, 150, 350, 800, 1800)


def overrun(query: str, timeout_ms: int) -> float | None:
    """Seconds from the timeout to the error, or None if the query finished first."""
    sql(f"SET statement_timeout = {timeout_ms}")
    start = time.perf_counter()
    try:
        sql(query)
    except QueryCanceled:
        return time.perf_counter() - start - timeout_ms / 1000
    finally:
        sql("RESET statement_timeout")
    return None


sql("SET work_mem = '4MB'")
sql(Path("test/long_computations.sql").read_text())
print("\n### Stopping on a timeout\n\n| Computation | Timeouts | Longest wait |\n|---|---|---|")
for name, query in sql("SELECT name, query FROM long_computations"):
    waits = [wait for ms in TIMEOUTS_MS if (wait := overrun(query, ms)) is not None]
    print(f"| {name} | {len(waits)} | {duration(max(waits, default=0))} |", flush=True)
