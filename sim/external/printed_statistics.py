"""The statistics that a simulator printed, by name."""

import re
from dataclasses import dataclass
from decimal import Decimal

from armcycles.sim.external.workspace import SimulatorError

_COUNT = re.compile(r"[0-9]{1,30}(\.0*)?")


@dataclass(frozen=True)
class Statistics:
    """Values stay as printed until they are asked for, so that zero, nan and missing remain three things."""

    printed: dict[str, str]

    def count(self, name: str) -> int:
        """A counter that must be there."""
        if name not in self.printed:
            raise SimulatorError(f"its statistics lack {name}")
        text = self.printed[name]
        if not _COUNT.fullmatch(text):
            raise SimulatorError(f"its statistic {name} is '{text}', which is no count")
        return int(Decimal(text))

    def count_or_zero(self, name: str) -> int:
        """A counter that the simulator is known to leave out when it is zero. A nan is still refused."""
        return self.count(name) if name in self.printed else 0
