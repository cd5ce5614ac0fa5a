# Runs each build and simulation as a Slurm job:  armcycles study --profile slurm
# It adds to profiles/default. The rules declare their own threads, memory and time. See docs/guides/clusters.md.
executor: slurm

# Jobs in the queue at once.
jobs: 100

# A shared file system may show a finished job's files late.
latency-wait: 60

# squeue works with or without an accounting database. Most jobs take seconds, so look early.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 5
