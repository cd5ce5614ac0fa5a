"""Where the tests' files are."""

from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
SHARED = CHECKOUT.parent / "shared"
EXAMPLES = CHECKOUT / "examples"
TESTS = CHECKOUT / "tests"
BOARD_PROGRAMS = TESTS / "sim" / "cortex_m" / "programs"
EXTERNAL_PROGRAMS = TESTS / "sim" / "external" / "programs"
KERNEL_PROGRAMS = TESTS / "kernels" / "programs"
TOOL_PROGRAMS = TESTS / "tools" / "programs"
RECORDED = TESTS / "sim" / "external" / "recorded"
