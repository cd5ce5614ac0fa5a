# Builds, simulates and analyses one study. See docs/guides/studies.md.
#
#   snakemake --cores all
#   snakemake --cores all --config study=my.yaml simulators=simplescalar,gem5 library=miracl

from snakemake.utils import min_version

from armcycles.cli.snakefile import JOB_COMMAND, plan_study, report_failures, report_success, start_study

min_version("9.27")

steps = plan_study(config, workflow.is_main_process, workflow.output_settings.dryrun, workflow.resource_settings.cores)
layout, plan = steps.layout, steps.plan


# Used only with --software-deployment-method apptainer.
container: config.get("container", "docker-daemon://armcycles:latest")


wildcard_constraints:
    job=r"[^/]+",


onstart:
    start_study(steps)


onsuccess:
    report_success(steps)


onerror:
    report_failures(steps)


rule all:
    input:
        layout.rows,
        layout.left_out,
        layout.report,
        layout.stamp("analyse", plan.name),
    localrule: True
    message:
        "Finishing"


rule build:
    output:
        layout.elf(),
        layout.build(),
    log:
        layout.log("build"),
    priority: steps.build_priority
    threads: 1
    resources:
        mem_mb=500,
        runtime=15,
    params:
        job=JOB_COMMAND,
        folder=lambda wildcards: layout.folder,
        label=lambda wildcards: plan.builds[wildcards.job]["identity"]["kernel"],
    message:
        "Building {params.label}"
    shell:
        "exec {params.job} build {params.folder:q} {wildcards.job:q} > {log:q} 2>&1"


rule simulate:
    input:
        steps.simulation_inputs,
    output:
        layout.run(),
    log:
        layout.log("simulate"),
    priority: lambda wildcards: steps.simulation(wildcards).seconds
    threads: 1
    resources:
        mem_mb=lambda wildcards: steps.simulation(wildcards).memory_mb,
        runtime=lambda wildcards: steps.simulation(wildcards).runtime_minutes,
    params:
        job=JOB_COMMAND,
        folder=lambda wildcards: layout.folder,
        label=steps.simulation_label,
    message:
        "Simulating {params.label}"
    shell:
        "exec {params.job} simulate {params.folder:q} {wildcards.job:q} > {log:q} 2>&1"


rule collect:
    input:
        steps.runs(),
    output:
        layout.rows,
        layout.left_out,
        layout.stamp("collect", plan.name),
    log:
        layout.log("collect", "study"),
    localrule: True
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        job=JOB_COMMAND,
        folder=lambda wildcards: layout.folder,
        plan=lambda wildcards: plan.name,
    message:
        "Collecting the rows"
    shell:
        "exec {params.job} collect {params.folder:q} {params.plan:q} > {log:q} 2>&1"


rule analyse:
    input:
        rules.collect.output,
    output:
        layout.report,
        layout.stamp("analyse", plan.name),
    log:
        layout.log("analyse", "study"),
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        job=JOB_COMMAND,
        folder=lambda wildcards: layout.folder,
        plan=lambda wildcards: plan.name,
    message:
        "Writing tables, figures and the report"
    shell:
        "exec {params.job} analyse {params.folder:q} {params.plan:q} > {log:q} 2>&1"
