"""What the kernels cost: on each core, against tuned code, against MIRACL, and over seeds."""

from statistics import median

from scripts.manual.markdown import rounded, table
from scripts.manual.product import Studies, operations

# Kernel, operation, core, the cycles that the tuned code's authors publish, and their repository on GitHub.
_TUNED = (
    ("x25519", "derive", "cortex-m4", 548_873, "Emill/X25519-Cortex-M4"),
    ("x25519", "derive", "cortex-m0plus", 3_229_950, "pornin/x25519-cm0"),
    ("ml-kem-768", "decapsulate", "cortex-m4", 707_827, "mupq/pqm4"),
    ("ecdh-p256", "derive", "cortex-m4", 906_000, "Emill/P256-Cortex-M4"),
    ("ecdsa-p256", "sign", "cortex-m4", 375_000, "Emill/P256-Cortex-M4"),
    ("ecdsa-p256", "verify", "cortex-m4", 976_000, "Emill/P256-Cortex-M4"),
)


def cores(studies: Studies) -> str:
    rows = studies.read("cores", "tables/summary.csv")
    thousands = {(row["kernel"], row["core"]): f"{float(row['cycles']) / 1000:,.0f}" for row in rows}
    kernels, names = (list(dict.fromkeys(column)) for column in zip(*thousands, strict=True))
    lines = [[f"`{kernel}`", *(thousands.get((kernel, core), "-") for core in names)] for kernel in kernels]
    return table(["Kernel", *names], lines)


def tuned() -> str:
    lines = []
    for kernel, operation, core, theirs, repository in _TUNED:
        ours = median(operations(kernel, core, seed=seed)[operation]["cycles"] for seed in range(3))
        lines.append([f"`{kernel}` {operation}", core, repository, f"{ours:,}", f"{theirs:,}", f"{ours / theirs:.1f}"])
    return table(["Operation", "Core", "Tuned code, on GitHub", "Our cycles", "Theirs", "Ratio"], lines, text_columns=3)


def miracl() -> str:
    names = ("sa1core", "cortex-m4")
    lines: dict[str, list[str]] = {}
    for kernel in ("rsa-2048", "ecdsa-p256", "ecdsa-k283"):
        for core in names:
            ours, theirs = operations(kernel, core), operations(kernel, core, library="miracl")
            for name in ours:
                if name not in ("setup", "program"):
                    ratio = ours[name]["cycles"] / theirs[name]["cycles"]
                    lines.setdefault(f"`{kernel}` {name}", []).append(f"{ratio:.2f}")
    return table(["Operation", *names], [[name, *ratios] for name, ratios in lines.items()])


def key_generation(studies: Studies) -> str:
    seconds: dict[str, list[float]] = {}
    for row in studies.read("drazic", "rows.csv"):
        if row["operation"] == "keygen" and row["kernel"].startswith("rsa-"):
            seconds.setdefault(row["kernel"], []).append(float(row["time_ms"]) / 1000)
    lines = [
        [f"`{kernel}`", str(len(times)), *(rounded(pick(times)) for pick in (median, min, max))]
        for kernel, times in seconds.items()
    ]
    return table(["Kernel", "Seeds", "Median (s)", "Fastest", "Slowest"], lines)
