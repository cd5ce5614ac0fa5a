"""A ranking of schemes as text."""

from collections.abc import Sequence

from armcycles.analysis.context import ENERGY_NOTE, Context, listing
from armcycles.base.tables.render import one_line, paragraph, to_text
from armcycles.base.tables.table import Cell, Column, Table, show_quoted
from armcycles.tools.compare.contest import Answer, Question
from armcycles.tools.compare.ranking import COST_NAMES, COSTS, Candidate

_LIMITS = (
    "The ranking is of cost alone: it does not judge padding, side channels or quantum attacks.",
    "It ranks these implementations. Assembly tuned for one curve can be several times faster, and change the order.",
)


def as_text(question: Question, answer: Answer) -> str:
    core, context = answer.core, answer.context
    level = f"At least {answer.security} bits of security, on" if answer.security else "On"
    heading = one_line(f"{level} {core.name} at {core.values['clock_mhz']:g} MHz") + "\n"
    tables = [to_text(ranking_table(job, ranked, question.by, question.op)) for job, ranked in answer.jobs.items()]
    notes = [f"Broken, so never a choice: {listing(answer.broken_schemes)}."] if answer.broken_schemes else []
    notes += [f"{misfit}." for misfit in answer.misfits]
    notes += _method_notes(context, answer.candidates, question.op) + context.caveats(context.results.runs)
    return "\n".join([heading, *tables, *map(paragraph, notes)])


def ranking_table(job: str, ranked: Sequence[Candidate], by: str, operation: str | None = None) -> Table:
    operations = [] if operation else list(dict.fromkeys(name for each in ranked for name in each.operation_ms))
    columns = [
        Column("rank", "Rank", "count"),
        Column("kernel", "Kernel"),
        Column("security_bits", "Bits", "count"),
        *COSTS.values(),
        *(Column(f"{name}_ms", f"{name} (ms)", "number") for name in operations),
        Column("objection", "Not a choice"),
    ]
    rows: list[list[Cell]] = [
        [
            each.place,
            each.kernel.name,
            each.kernel.security_bits,
            *(each.costs.get(cost) for cost in COSTS),
            *(each.operation_ms.get(name) for name in operations),
            each.objection,
        ]
        for each in ranked
    ]
    title = f"{job}{f', {operation} only' if operation else ''}, by {COST_NAMES[by]}"
    table = Table(job.lower().replace(" ", "-").replace(",", ""), title, columns, rows, notes=[_winners(ranked)])
    table.drop_empty({"energy_mj", "objection"})
    return table


def _method_notes(context: Context, candidates: Sequence[Candidate], operation: str | None) -> list[str]:
    notes = []
    if operation is None:
        notes.append(
            "Time and energy are for both sides together: encrypt and decrypt, sign and verify, or a whole exchange "
            "with fresh keys."
        )
    notes.append(
        "Message is all that is sent. RAM is static data, heap and stack. Code is the whole kernel in flash, with its "
        "constants, keys and self-check."
    )
    if spreads := {each.kernel.name: each.spread for each in candidates if each.spread is not None}:
        widest = max(spreads, key=spreads.__getitem__)
        seeds = " or ".join(map(str, sorted({each.seeds for each in candidates if each.seeds})))
        notes.append(f"Times are medians of {seeds} seeds. The widest spread is {spreads[widest]:.1%} ({widest}).")
    for run in context.results.runs[:1]:
        voltage, current = context.supply_of(run)
        if voltage is None or current is None:
            notes.append(f"No energy is estimated: {run.core} is not a board with a voltage and a current.")
        else:
            notes.append(f"{ENERGY_NOTE} Here: {show_quoted(voltage)} V and {show_quoted(current)} mA.")
    return [*notes, *_LIMITS]


def _winners(ranked: Sequence[Candidate]) -> str:
    choices = [each for each in ranked if each.place]
    if not choices:
        return "None of these is a choice."
    parts = []
    for cost, name in COST_NAMES.items():
        known = {each.kernel.name: value for each in choices if (value := each.costs[cost]) is not None}
        least = [kernel for kernel in known if known[kernel] == min(known.values())]
        parts += [f"Least {name}: {listing(least)}."] if least else []
    return " ".join(parts)
