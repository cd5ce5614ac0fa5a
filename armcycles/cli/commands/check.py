"""`armcycles check`: the regression gate."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from pathlib import Path

from armcycles.base.errors import UsageError
from armcycles.base.files import require_own, write_atomically
from armcycles.base.terminal import note
from armcycles.cli.printing import check as report
from armcycles.model.kernel import kernel_names
from armcycles.model.target import names_a_file
from armcycles.running.options import TARGET_HELP, add_run_options, run_options
from armcycles.running.parallel import add_jobs_option, in_parallel
from armcycles.tools.check.baseline import Recipe, Record, locked, read_baseline, write_baseline
from armcycles.tools.check.judging import (
    CHANGES,
    NOT_COMPARABLE,
    WORSE,
    Comparison,
    all_missing,
    compare,
    counterpart,
    maybe_renamed,
    overall,
)
from armcycles.tools.check.recording import Folder, Job, marked_only, measure, with_functions

EXIT_CODES = {WORSE: 3, NOT_COMPARABLE: 4}
_STANDARD_OUTPUT = Path("-")
_RECIPE_OPTIONS = ("core", "op", "simulator", "library", "cflags", "seed", "max_instructions")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("targets", metavar="TARGET", nargs="*", help=f"{TARGET_HELP} (default: the baseline's runs)")
    parser.add_argument("--baseline", metavar="FILE", type=Path, required=True, help="the cycles to compare with")
    parser.add_argument("--update", action="store_true", help="record these runs in the baseline, and keep its others")
    parser.add_argument(
        "--tolerance",
        metavar="PERCENT",
        type=_percentage,
        default=Fraction(0),
        help="a change of up to this much is the same (default: 0)",
    )
    parser.add_argument(
        "--allow-change", choices=CHANGES, action="append", default=[], help="compare although this changed"
    )
    parser.add_argument(
        "--markdown", metavar="FILE", type=Path, help="also write the result for a pull request; - prints it instead"
    )
    parser.add_argument("--no-functions", action="store_true", help="skip the profile that gives cycles by function")
    add_jobs_option(parser)
    add_run_options(parser, without=["--classify-misses"])
    # An option that is left out must not replace the one in the baseline, so it needs telling from its default.
    for action in parser._actions:
        if action.dest in _RECIPE_OPTIONS:
            action.help = action.help and action.help.replace("%(default)s", str(action.default))
            action.default = argparse.SUPPRESS
    parser.epilog = "Exit status: 0 same or better, 3 worse, 4 not comparable."


def _percentage(text: str) -> Fraction:
    try:
        number = Decimal(text.removesuffix("%"))
        if 0 <= number <= 10**6:
            return Fraction(round(number, 12))
    except InvalidOperation:
        pass
    raise argparse.ArgumentTypeError(f"expected a percentage of 0 or more, such as 0.5; found '{text}'")


def main(args: argparse.Namespace) -> int:
    folder = Folder(args.baseline)
    records = _records(args)
    recipes = _recipes(args, folder, records)
    _check_markdown_path(args)
    return _update(args, folder, recipes, records) if args.update else _check(args, folder, recipes, records)


def _records(args: argparse.Namespace) -> list[Record]:
    is_new = args.update and args.targets and not (args.baseline.exists() and args.baseline.stat().st_size)
    return [] if is_new else read_baseline(args.baseline)


def _recipes(args: argparse.Namespace, folder: Folder, records: Sequence[Record]) -> list[Recipe]:
    """Targets run as `run` would run them. The baseline's runs keep their options, except those that are given."""
    options = run_options(args)
    fields = folder.recipe_fields(options)
    if args.targets:
        targets = dict.fromkeys(folder.target(text, args.kernel_folder) for text in args.targets)
        return [Recipe(target, **fields) for target in targets]
    given = {name: fields[name] for name in _RECIPE_OPTIONS if name in args}
    given |= {"build_folder": fields["build_folder"]} if "cflags" in args else {}
    given |= {"kernel_folders": fields["kernel_folders"]} if args.kernel_folder else {}
    if args.update and "op" in args:
        raise UsageError("--op with --update needs a target: it would drop the baseline's other operations")
    return [replace(each.recipe, settings=each.recipe.settings | fields["settings"], **given) for each in records]


def _check_markdown_path(args: argparse.Namespace) -> None:
    if args.markdown and args.update:
        raise UsageError("--markdown reports a comparison, and --update makes none: run the check first")
    if args.markdown == _STANDARD_OUTPUT and args.json:
        raise UsageError("--markdown - and --json would both print: give --markdown a file")
    if args.markdown not in (None, _STANDARD_OUTPUT):
        require_own(args.markdown, report.MARKDOWN_SIGNATURE)


def _gone(recipe: Recipe, folder: Folder) -> str | None:
    """What a run needs that no longer exists."""
    paths = [name for name in (recipe.target, recipe.core) if names_a_file(name)]
    for name in filter(None, [*paths, *recipe.kernel_folders, recipe.build_folder]):
        if not folder.found(name).exists():
            return f"{folder.found(name)} is missing"
    if recipe.target not in (*paths, *kernel_names(map(folder.found, recipe.kernel_folders))):
        return f"the kernel {recipe.target} is missing"
    return None


def _update(args: argparse.Namespace, folder: Folder, recipes: Sequence[Recipe], records: Sequence[Record]) -> int:
    for recipe in recipes:
        if reason := _gone(recipe, folder):
            raise UsageError(f"{args.baseline}: {reason}; restore it, or delete its run from the baseline")

    def record(job: Job) -> Record:
        measured = marked_only(measure(job))
        return measured if args.no_functions else with_functions(measured, job)

    fresh = in_parallel(record, [folder.job(recipe, args.engine) for recipe in recipes], args.jobs, "runs")
    with locked(args.baseline):
        # Read again: another update may have ended meanwhile. With no target, the runs that were read are replaced.
        replaced = (
            [] if args.targets else [old.recipe for old in records if all(old.recipe != new.recipe for new in fresh)]
        )
        kept = [old for old in _records(args) if old.recipe not in replaced]
        for new in fresh:
            place = next((index for index, old in enumerate(kept) if old.recipe == new.recipe), len(kept))
            kept[place : place + 1] = [new]
        write_baseline(args.baseline, kept)
    note(f"wrote {args.baseline}: recorded {len(fresh)} of its {len(kept)} runs")
    if args.json:
        print(json.dumps(report.as_rows([compare(None, new, Fraction(0), ()) for new in fresh]), indent=2))
    return 0


def _check(args: argparse.Namespace, folder: Folder, recipes: Sequence[Recipe], records: Sequence[Record]) -> int:
    work: list[tuple[Job, Record | None]] = []
    gone = []
    for index, recipe in enumerate(recipes):
        if not args.targets and (reason := _gone(recipe, folder)):
            gone.append(all_missing(records[index], reason))
        else:
            job = folder.job(recipe, args.engine)
            work.append((job, counterpart(job.recipe, records) if args.targets else records[index]))

    def judge(item: tuple[Job, Record | None]) -> Comparison:
        job, before = item
        now = measure(job)
        comparison = compare(before, now, args.tolerance, args.allow_change)
        has_functions = before and any(counts.functions for counts in before.operations.values())
        if args.no_functions or not has_functions or not any(change.moved for change in comparison.changes):
            return comparison
        return compare(before, with_functions(now, job), args.tolerance, args.allow_change)

    others = [each for each in records if args.targets and all(each is not before for _, before in work)]
    targets = {job.recipe.target for job, _ in work}
    absent = [(each, _gone(each.recipe, folder)) for each in others if each.recipe.target not in targets]
    gone += [all_missing(each, reason) for each, reason in absent if reason]
    former_names = dict.fromkeys(each.recipe.target for each, _ in absent)
    comparisons = [
        comparison if before else maybe_renamed(comparison, former_names)
        for (_, before), comparison in zip(work, in_parallel(judge, work, args.jobs, "runs"), strict=True)
    ] + gone
    unchecked = [each.recipe for each in others if all(each.recipe is not missing.recipe for missing in gone)]
    names = ", ".join(f"{recipe.target} on {recipe.label}" for recipe in unchecked)
    notes = [f"In the baseline, but not checked: {names}."] if unchecked else []
    render = report.as_markdown if args.markdown == _STANDARD_OUTPUT else report.as_text
    if args.markdown not in (None, _STANDARD_OUTPUT):
        write_atomically(args.markdown, report.as_markdown(comparisons, notes))
    print(json.dumps(report.as_rows(comparisons), indent=2) if args.json else render(comparisons, notes).rstrip())
    return EXIT_CODES.get(overall(comparisons), 0)
