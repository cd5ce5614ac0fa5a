"""A job's name changes with any of our code that its result depends on."""

import pytest
from grimp import build_graph

from armcycles.base.paths import PACKAGE
from armcycles.workflow.own_files import MAKES_ROWS, MAKES_TABLES, own_files

ADAPTERS = [f"sim.{simulator}.adapter" for simulator in ("builtin", "simplescalar", "gem5")]


@pytest.mark.parametrize(
    ("patterns", "starts"),
    [(MAKES_ROWS, ["running.simulate", "rows", *ADAPTERS]), (MAKES_TABLES, ["analysis.writing", "rows"])],
    ids=["rows", "tables"],
)
def test_every_module_that_a_stage_imports_is_hashed(patterns, starts):
    graph = build_graph("armcycles", cache_dir=None)
    starts = [f"armcycles.{start}" for start in starts]
    imported = set(starts).union(*map(graph.find_upstream_modules, starts))
    paths = (path.relative_to(PACKAGE.parent) for path in own_files(patterns) if path.suffix == ".py")
    assert imported <= {".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in paths}


@pytest.mark.parametrize("pattern", sorted({each for each in MAKES_TABLES + MAKES_ROWS if "/*/*.py" not in each}))
def test_no_pattern_has_lost_its_files(pattern):
    assert own_files((pattern,))
