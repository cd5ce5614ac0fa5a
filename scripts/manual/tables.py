"""Every measured table, by the name that stands in its marker."""

from collections.abc import Callable, Sequence
from functools import partial

from scripts.manual import costs, papers, silicon, simulators, speed
from scripts.manual.product import Studies

CHEAP = ("silicon-kinds", "silicon-cores", "silicon-sources", "faults")
"""These take seconds and need no other program, so the tests take them afresh."""
_OUT_OF_ORDER = (
    *(
        "rsa-1024",
        "rsa-2048",
        "ec-elgamal-p192",
        "ecdsa-p256",
        "mqq-160",
        "mqq-256",
        "ml-kem-768",
        "branches",
        "misses",
    ),
    *("--core", "sim-outorder", "--peers", "simplescalar"),
)


def tables(studies: Studies, benchmark: Sequence[str] = ()) -> dict[str, Callable[[], str]]:
    return {
        "silicon-kinds": silicon.by_kind,
        "silicon-cores": silicon.by_core,
        "silicon-sources": silicon.by_source,
        "sim-outorder": simulators.sim_outorder,
        "machines": simulators.machines,
        "faults": simulators.faults,
        "cross-check": partial(simulators.cross_check, studies),
        "cores": partial(costs.cores, studies),
        "tuned": costs.tuned,
        "miracl": costs.miracl,
        "key-generation": partial(costs.key_generation, studies),
        **{
            study: partial(papers.claims, study, studies)
            for study in ("strongarm", "saho-ezin", "drazic", "mezrag-chikouche", "alkudhayr")
        },
        "small-il1": papers.small_il1,
        "negation": papers.negation,
        "speed": partial(speed.speed, benchmark),
        "speed-modes": partial(speed.modes, benchmark if "--modes" in benchmark else ("--modes", "all")),
        "speed-out-of-order": partial(speed.speed, _OUT_OF_ORDER),
        "speed-machines": partial(speed.machines, ("rsa-1024", "ecdsa-p256", "mqq-160"), range(1, 9)),
        "speed-cores": speed.cores,
    }
