"""The manual agrees with the product."""

import re
import shlex

import pytest

from armcycles.cli import COMMANDS, main, parse_arguments
from armcycles.model.core import load_core
from armcycles.model.kernel import kernel_names
from armcycles.model.study import read_study
from scripts.manual.pages import DOCS, README, pages
from scripts.update_docs import updated

PAGES = pages()
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return FENCED.sub("", page.read_text())


def links(page):
    return re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "code", prose(page)))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def blocks(page, language):
    return [code for named, code in FENCED.findall(page.read_text()) if named == language]


def commands(page):
    """The words after `armcycles` in each line of code, up to a pipe or a redirection. A synopsis is no command."""
    text = page.read_text().replace("\\\n", " ")
    for line in re.findall(r"^ *(?:\$ )?(?:[A-Z_]+=\S+ )*armcycles ([a-z]+\b.*)", text, re.MULTILINE):
        line = re.split(r" (?:(?:\|\|?|>>?|&&) |2>)", line)[0]
        is_prose = line.split()[0] not in COMMANDS
        if not is_prose and not re.search(r"\[--|\.\.\.|\w\|\w", line):
            yield shlex.split(line, comments=True)


@pytest.mark.parametrize("page", [*PAGES, README.with_name("CHANGELOG.md")], ids=lambda page: page.name)
def test_links_resolve(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@every_page
def test_commands_parse_and_name_real_kernels(page):
    known = kernel_names([DOCS.parent / "examples" / "kernels"])
    for words in commands(page):
        try:
            target = getattr(parse_arguments(words), "target", None)
        except SystemExit as stop:
            assert stop.code == 0, words
        else:
            if isinstance(target, str) and re.fullmatch(r"[a-z0-9-]+", target) and "--kernel-folder" not in words:
                assert target in known, words


def test_the_readme_shows_commands_and_lists_every_page():
    assert ["run", "rsa-1024"] in list(commands(README))
    assert {str(page.relative_to(README.parent)) for page in PAGES[1:]} <= set(links(README))


@every_page
def test_tables_follow_the_schemas(page):
    assert updated(page.read_text()) == page.read_text(), "run python scripts/update_docs.py"


def test_pages_that_code_and_configs_name_exist():
    folders = ("armcycles", "analysis", "configs", "docker", "examples", "kernels", "profiles", "scripts")
    suffixes = {".py", ".rs", ".yaml", ".c", ".h", ".json", ".txt"}
    files = [file for folder in folders for file in (README.parent / folder).rglob("*") if file.suffix in suffixes]
    files += [*(README.parent / "sim").rglob("*.py"), *(README.parent / "sim" / "src").rglob("*.rs")]
    files += [README.parent / name for name in ("Snakefile", "constraints.txt", "docker/Dockerfile")]
    named = {path for file in files for path in re.findall(r"\bdocs/([\w/-]+\.md)", file.read_text(errors="replace"))}
    assert named
    assert [path for path in named if not (DOCS / path).exists()] == []


@pytest.mark.parametrize(
    ("command", "page"),
    [
        ("run", "reference/commands.md"),
        ("study", "guides/studies.md"),
        ("sweep", "guides/what-if.md"),
        ("benchmark", "evidence/speed.md"),
        *((name, f"guides/{name}.md") for name in ("profile", "check", "leak", "compare")),
    ],
)
def test_every_option_is_documented(capfd, command, page):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    options = set(re.findall(r"--[a-z][a-z-]+", capfd.readouterr().out.partition("\n\n")[0]))
    assert "--core" in options
    text = (DOCS / page).read_text() + (DOCS / "reference/commands.md").read_text()
    assert options <= set(re.findall(r"--[a-z][a-z-]+", text))


def test_the_example_files_load_and_the_python_example_runs(tmp_path, capfd):
    example = tmp_path / "example.yaml"
    example.write_text(blocks(DOCS / "reference/core-files.md", "yaml")[0])
    assert load_core(example).values["l2"]["size"] == 128 * 1024
    example.write_text(blocks(DOCS / "guides/studies.md", "yaml")[0])
    assert read_study(example)["cflags"] == ["-O2", "-Os"]
    exec(blocks(DOCS / "reference/commands.md", "python")[0], {})
    assert "mqq-192" in capfd.readouterr().out
