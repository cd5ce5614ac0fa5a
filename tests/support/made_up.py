"""Made-up rows with round numbers, so that each test can work out what it expects."""

from armcycles.analysis.context import Context
from armcycles.analysis.results import Results
from armcycles.base.tables.table import Column, Table
from armcycles.model.study import study_with_defaults


def row(kernel="rsa-1024", operation="encrypt", cycles=1000, **others):
    scheme = kernel.partition("-")[0]
    defaults = {
        "scheme": scheme,
        "security_bits": None if scheme == "mqq" else 80,
        "core": "sa1core",
        "settings": "",
        "simulator": "builtin",
        "library": "builtin",
        "cflags": "-O2",
        "seed": 0,
        "instructions": 500,
        "clock_mhz": 100,
        "time_ms": cycles / 100_000,
    }
    return {"kernel": kernel, "operation": operation, "cycles": cycles, **defaults, **others}


def elf_row(kernel="mine.elf", operation="program", cycles=1000, **others):
    unknown = dict.fromkeys(("scheme", "security_bits", "library", "cflags", "seed"))
    return row(kernel, operation, cycles, **(unknown | others))


def left_out_run(kernel, reason, kind="other", core="sa1core", simulator="builtin"):
    return {"kernel": kernel, "core": core, "simulator": simulator, "reason": reason, "kind": kind}


def results_of(rows, study=None, left_out=()):
    return Results.from_rows(rows, study_with_defaults() | (study or {}), left_out)


def context_of(rows, study=None, left_out=()):
    return Context(results_of(rows, study, left_out))


def records(table):
    return [dict(zip((column.key for column in table.columns), cells, strict=True)) for cells in table.rows]


def column(table, key):
    return [record[key] for record in records(table)]


def table_of(texts):
    columns = [Column("name", "Name_1 (%)"), Column("cycles", "Cycles", "count")]
    return Table("test", "Title #1", columns, [[text, 1234567.0] for text in texts], notes=list(texts))
