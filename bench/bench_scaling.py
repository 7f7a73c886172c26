"""Every public function at three sizes. MATCH=regex picks calls or sections."""

import os
import re
from pathlib import Path

from harness import best_times, discarding, duration, peak_megabytes, reconnect, sql
from scaling_cases import NOT_TIMED, SECTIONS, Section

SCALES = {"small": 0.01, "usual": 1, "large": 10}
# Longer runs are steady enough to be timed once.
REPEAT_UNDER_SECONDS = 1.5


def require_every_function() -> None:
    public = sql("""SELECT DISTINCT proname FROM pg_proc JOIN pg_depend ON objid = pg_proc.oid
                    JOIN pg_extension ON pg_extension.oid = refobjid
                    WHERE extname = 'conjhmm' AND proname !~ '^_' AND prokind <> 'p'""")
    called = set(re.findall(r"(\w+)\(", repr(SECTIONS)))
    if missing := {name for (name,) in public} - called - NOT_TIMED:
        raise SystemExit(f"Add these to bench/scaling_cases.py: {', '.join(sorted(missing))}")


def create_tables() -> None:
    for schema, scale in SCALES.items():
        sql(f"CREATE SCHEMA IF NOT EXISTS {schema}; SET search_path = {schema}, public")
        sql(Path("bench/scaling_tables.sql").read_text(), {"scale": scale})
    sql("VACUUM ANALYZE")
    sql("CHECKPOINT")


def measure(query: str, schema: str) -> tuple[float, float]:
    """Seconds and megabytes, in a backend that holds no memory from other queries."""
    reconnect()
    sql(f"SET search_path = {schema}, public; SET work_mem = '64MB'")
    peaks: list[float] = []
    (seconds,) = best_times(lambda: peaks.append(peak_megabytes(query)), repeats=1)
    if seconds < REPEAT_UNDER_SECONDS:
        (seconds,) = best_times(query, repeats=3)
    return seconds, peaks[0]


def report(section: Section, calls: list[str]) -> None:
    print(f"| **{section.title}** | | | | | |")
    for call in [section.baseline, *calls]:
        query = discarding(f"SELECT {call} FROM {section.source}")
        (small, _), (usual, _), (large, peak) = (measure(query, schema) for schema in SCALES)
        name = f"*against* `{call}`" if call == section.baseline else f"`{call}`"
        times = " | ".join(map(duration, (small, usual, large)))
        print(f"| {name} | {times} | {large / usual:.1f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    require_every_function()
    create_tables()
    pattern = re.compile(os.environ.get("MATCH", ""))
    print("\n| Query | A hundredth | As titled | Ten times | Growth | MB |\n" + "|---" * 6 + "|")
    for each in SECTIONS:
        if chosen := [call for call in each.calls if pattern.search(f"{each.title} {call}")]:
            report(each, chosen)
