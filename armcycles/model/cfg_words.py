"""sim-outorder's words for a core's settings: for reading its .cfg files, and for writing its command line."""

EARLY_BRANCH = 9999
"""As a misprediction latency, this switches on the StrongARM's early branch."""
POLICY_LETTERS = {"lru": "l", "fifo": "f", "random": "r"}
PREDICTOR_WORDS = {"not-taken": "nottaken", "taken": "taken", "bimodal": "bimod"}
PIPELINE_OPTIONS = {
    "fetch_queue": "-fetch:ifqsize",
    "decode_width": "-decode:width",
    "issue_width": "-issue:width",
    "commit_width": "-commit:width",
    "window": "-ruu:size",
    "load_store_queue": "-lsq:size",
    "alus": "-res:ialu",
    "multipliers": "-res:imult",
    "memory_ports": "-res:memport",
}
QUEUE_MODEL = {
    "-fetch:speed": "1",
    "-issue:inorder": "true",
    "-issue:wrongpath": "true",
    "-lsq:perfect": "false",
    "-cache:flush": "false",
    "-cache:icompress": "false",
    "-bugcompat": "false",
    "-seed": "1",
}
"""The options that make sim-outorder the machine that a core file describes."""
