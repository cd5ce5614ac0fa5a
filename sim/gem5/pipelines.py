"""Turns a core file's `pipeline.gem5` section into parameters of gem5's MinorCPU or O3CPU."""

from typing import Any

from armcycles.model.hardware import Gem5Pipeline, Gem5Predictor, MinorPipeline, O3Pipeline

_SECTION = "pipeline.gem5"
_LOADS = ["MemRead", "FloatMemRead"]
_STORES = ["MemWrite", "FloatMemWrite"]
_OTHER = ["other"]
_OTHER_LATENCY = 4

# MinorCPU runs an instruction as it leaves its unit, in order. So units are equally deep where they can be, and a
# shorter latency comes from forwarding. A result is always ready by then: a longer latency needs a deeper unit.
_MINOR_DEPTH = 3
# What a misprediction costs when every stage takes one cycle.
_MINOR_LEAST_PENALTY = 9
_O3_LEAST_PENALTY = 12

# Patterns of gem5's ExtMachInst, whose bit 36 is set for Thumb code.
_THUMB = 1 << 36
_BLOCK_LOAD = {"mask": _THUMB | 0x0E100000, "match": 0x08100000}
_PAIRS_ON_A7 = (
    (_THUMB | 0x0E000000, 0x02000000),  # data processing with an immediate
    (_THUMB | 0x0FE00FF0, 0x01A00000),  # mov from a register
    (_THUMB | 0x0E000000, 0x0A000000),  # b and bl
)


def translate(section: Gem5Pipeline, dl1_latency: int, line: int) -> dict[str, Any]:
    """A load takes a cycle for its address and then `dl1_latency`, as on the other simulators. Raises ValueError."""
    if section["multiply_interval"] > section["multiply_latency"]:
        raise ValueError(f"{_SECTION}.multiply_interval is more than multiply_latency")
    return {
        "model": section["model"],
        "cpu": _minor_cpu(section) if section["model"] == "minor" else _o3_cpu(section, line),
        "units": _minor_units(section, dl1_latency) if section["model"] == "minor" else _o3_units(section),
        "predictor": _predictor(section["predictor"]),
    }


def _extra_stages(section: Gem5Pipeline, least_penalty: int) -> int:
    penalty = section["mispredict_penalty"]
    if penalty < least_penalty:
        raise ValueError(
            f"{_SECTION}.mispredict_penalty is {penalty}, and {section['model']} needs at least {least_penalty}"
        )
    return penalty - least_penalty


def _predictor(predictor: Gem5Predictor) -> dict[str, Any]:
    for key in ("entries", "targets"):
        if predictor[key].bit_count() != 1:
            raise ValueError(f"{_SECTION}.predictor.{key} is {predictor[key]}, and must be a power of two")
    entries = predictor["entries"]
    by_history = {"globalPredictorSize": entries, "choicePredictorSize": entries}
    name, parameters = {
        "bimodal": ("LocalBP", {"localPredictorSize": 2 * entries}),  # in bits
        "bi-mode": ("BiModeBP", by_history),
        "tournament": ("TournamentBP", by_history),
    }[predictor["kind"]]
    return {"class": name, "parameters": parameters, "targets": predictor["targets"], "returns": predictor["returns"]}


def _minor_cpu(section: MinorPipeline) -> dict[str, int]:
    width = section["issue_width"]
    return {
        "fetch1FetchLimit": 2,
        "fetch1ToFetch2BackwardDelay": 0,
        "decodeInputWidth": section["decode_width"],
        "decodeToExecuteForwardDelay": 1,
        "executeBranchDelay": 1 + _extra_stages(section, _MINOR_LEAST_PENALTY),
        "executeInputWidth": width,
        "executeIssueLimit": width,
        "executeMemoryIssueLimit": width,
        "executeCommitLimit": 2 * width,
        "executeMemoryCommitLimit": width,
        "executeMaxAccessesInMemory": 4,
        "executeLSQRequestsQueueSize": 2,
        "executeLSQTransfersQueueSize": 4,
        "executeLSQStoreBufferSize": section["store_buffer"],
    }


def _minor_units(section: MinorPipeline, dl1_latency: int) -> list[dict[str, Any]]:
    forwarded = _MINOR_DEPTH - 1
    address_lead = int(section["early_address"])

    def unit(classes: list[str], *timings: dict[str, Any], interval: int = 1, depth: int = _MINOR_DEPTH) -> Any:
        return {"classes": classes, "latency": depth, "interval": interval, "timings": list(timings)}

    def timing(*operands: int, later: int = 0) -> dict[str, Any]:
        return {"srcRegsRelativeLats": list(operands), "extraAssumedLat": later}

    def slow_unit(classes: list[str], latency: int, interval: int, *operands: int) -> Any:
        depth = max(_MINOR_DEPTH, latency)
        return unit(classes, timing(*operands, later=latency + forwarded - depth), interval=interval, depth=depth)

    alu = unit(["IntAlu"], timing(forwarded))
    pairs = [{"mask": mask, "match": match, **timing(forwarded)} for mask, match in _PAIRS_ON_A7]
    further_alu = unit(["IntAlu"], *pairs, {"suppress": True, **timing(0)}) if section["pairs_only_immediates"] else alu
    multiply, divide = section["multiply_latency"], section["divide_latency"]
    load = timing(forwarded - address_lead, later=1 + forwarded - address_lead)
    store = {**timing(forwarded, later=1), "opClasses": _STORES}
    # gem5 always splits a block load into pairs of registers, so each pair is held for a second cycle.
    block_loads = [] if section["paired_block_loads"] else [{**load, **_BLOCK_LOAD, "extraCommitLat": 1}]
    return [
        *[further_alu] * (section["alus"] - 1),  # first, to leave the full unit free
        alu,
        # The first two operands are the factors. An accumulator may arrive as late as the multiplier's last cycle.
        slow_unit(["IntMult"], multiply, section["multiply_interval"], forwarded, forwarded, forwarded + multiply - 1),
        slow_unit(["IntDiv"], divide, divide, forwarded),
        unit(_LOADS + _STORES, store, *block_loads, load, depth=dl1_latency),
        slow_unit(_OTHER, _OTHER_LATENCY, 1, forwarded),
    ]


def _o3_cpu(section: O3Pipeline, line: int) -> dict[str, int]:
    extra_stages = _extra_stages(section, _O3_LEAST_PENALTY)
    return {
        **dict.fromkeys(("fetchWidth", "decodeWidth", "renameWidth"), section["decode_width"]),
        **dict.fromkeys(("dispatchWidth", "issueWidth", "wbWidth", "commitWidth"), section["issue_width"]),
        "fetchBufferSize": line,
        "fetchToDecodeDelay": 1 + extra_stages,
        # gem5 hangs, and says nothing, if a delay is longer than the buffers between its stages.
        **dict.fromkeys(("forwardComSize", "backComSize"), 5 + extra_stages),
        "numROBEntries": section["reorder_buffer"],
        "numIQEntries": section["issue_queue"],
        "LQEntries": section["load_queue"],
        "SQEntries": section["store_buffer"],
        "LSQDepCheckShift": 0,
        # Enough that renaming never stalls before the reorder buffer is full: a long multiply writes two.
        "numPhysIntRegs": 64 + 2 * section["reorder_buffer"],
    }


def _o3_units(section: O3Pipeline) -> list[dict[str, Any]]:
    def unit(classes: list[str], latency: int, count: int = 1, pipelined: bool = True) -> Any:
        return {"classes": classes, "latency": latency, "count": count, "pipelined": pipelined}

    latency, interval = section["multiply_latency"], section["multiply_interval"]
    if latency % interval:
        raise ValueError(f"{_SECTION}.multiply_interval is {interval}, and on o3 it must divide multiply_latency")
    return [
        unit(["IntAlu"], 1, section["alus"]),
        # A unit is fully pipelined or not at all, so an interval is made of several that are not.
        unit(["IntMult"], latency) if interval == 1 else unit(["IntMult"], latency, latency // interval, False),
        unit(["IntDiv"], section["divide_latency"], pipelined=False),
        unit(_LOADS, 1),
        unit(_STORES, 1),
        unit(_OTHER, _OTHER_LATENCY, 2),
    ]
