"""Where the installation keeps its data. Nothing writes here."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
KERNELS = (PACKAGE / "kernels").resolve()
CONFIGS = (PACKAGE / "configs").resolve()
CORES = CONFIGS / "cores"
STUDIES = CONFIGS / "studies"
SCHEMAS = CONFIGS / "schemas"
ENGINE = (PACKAGE / "sim").resolve() / "bin" / "armcycles-engine"
# Beside configs/ both in a checkout and in an installed wheel.
SNAKEFILE = CONFIGS.parent / "Snakefile"
PROFILES = CONFIGS.parent / "profiles"
