"""Refuses hardware that cannot exist, where a schema cannot say so. Each check raises ValueError."""

from armcycles.base.units import format_size
from armcycles.model.hardware import CACHES, TLBS, Cache, CoreSettings, Tlb

MAX_CACHE_LINES = 1 << 20


class CombinationError(ValueError):
    """No one value is at fault."""


def check_hardware(values: CoreSettings) -> None:
    """Single values come first, so that a bad one cannot hide in a grid's impossible corner."""
    if not values["pipeline"]:
        raise ValueError("pipeline: needs a section for at least one simulator")
    caches = {name: cache for name in CACHES if (cache := values[name])}
    tlbs = {name: tlb for name in TLBS if (tlb := values[name])}
    for name, cache in caches.items():
        _require_power_of_two(f"{name}.line", cache["line"])
    for tlb_name, tlb in tlbs.items():
        _require_power_of_two(f"{tlb_name}.page", tlb["page"])
    _require_power_of_two("memory.bus_width", values["memory"]["bus_width"])
    _require_power_of_two("predictor.entries", values["predictor"]["entries"])
    _require_power_of_two("predictor.btb_sets", values["predictor"]["btb_sets"])
    for name, cache in caches.items():
        _check_cache(name, cache)
    for tlb_name, tlb in tlbs.items():
        _check_tlb(tlb_name, tlb)
    for name, cache in caches.items():
        if (l2 := values["l2"]) and cache["line"] > l2["line"]:
            raise CombinationError(f"l2.line: {l2['line']} bytes cannot hold a line of {name} ({cache['line']})")


def require_plain_caches(values: CoreSettings) -> None:
    """Refuses a choice that only the built-in simulator has."""
    choices = {"prefetch": True, "write_through": True, "write_allocate": False, "replacement": "plru"}
    for name in CACHES:
        cache: dict[str, object] = dict(values[name] or {})
        for key, choice in choices.items():
            if cache.get(key) == choice:
                raise ValueError(f"{name}.{key} is {str(choice).lower()}, which only the built-in simulator models")


def _check_cache(name: str, cache: Cache) -> None:
    size, ways, line = cache["size"], cache["ways"], cache["line"]
    if size // line > MAX_CACHE_LINES:
        raise CombinationError(f"{name}: {size // line} lines are more than the limit of {MAX_CACHE_LINES}")
    if cache["replacement"] == "plru" and not _is_power_of_two(ways):
        raise CombinationError(f"{name}: plru needs ways that are a power of two, found {ways}")
    sets, remainder = divmod(size, ways * line)
    if remainder or not _is_power_of_two(sets):
        smaller = ways * line << max(sets.bit_length() - 1, 0)
        raise CombinationError(
            f"{name}: no cache of size {format_size(size)} has {ways} ways of {line}-byte lines: size / (ways * line) "
            f"must be a power of two, as with size {format_size(smaller)} or {format_size(2 * smaller)}"
        )


def _check_tlb(name: str, tlb: Tlb) -> None:
    sets, remainder = divmod(tlb["entries"], tlb["ways"])
    if remainder or not _is_power_of_two(sets):
        raise CombinationError(f"{name}: entries / ways must be a power of two, found {tlb['entries']} / {tlb['ways']}")


def _is_power_of_two(number: int) -> bool:
    return number.bit_count() == 1


def _require_power_of_two(path: str, number: int) -> None:
    if not _is_power_of_two(number):
        raise ValueError(f"{path}: must be a power of two, found {number}")
