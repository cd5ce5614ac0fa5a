"""Descriptions of kernels and their files of numbers, as users write them."""

import re
import shutil

import pytest

from armcycles.base.errors import UsageError
from armcycles.build.programs import kernel_inputs
from armcycles.model.kernel import all_kernels, find_kernel
from tests.support.files import edit
from tests.support.paths import EXAMPLES


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(EXAMPLES / "kernels", tmp_path / "kernels")


def test_every_shipped_description_is_valid_and_only_mqq_is_broken():
    kernels = all_kernels()
    assert {kernel.scheme for kernel in kernels if kernel.broken} == {"mqq"}
    assert all(kernel.summary and kernel.operations[0] == "setup" for kernel in kernels)


def test_files_saved_on_windows_give_the_same_kernel(folder):
    before = find_kernel("dh-1024", [folder])
    inputs = kernel_inputs(before)
    for path in folder.glob("*.yaml"):
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert find_kernel("dh-1024", [folder]) == before and kernel_inputs(before) == inputs


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("dh.yaml", "operations:", "operation:", "operations"),
        ("dh.yaml", "security_bits", "securty_bits", "did you mean 'security_bits'"),
        ("dh.yaml", "format: 1", "format: 2", "format"),
        ("dh.yaml", "share, agree", "share, check", "'check' is a name that the driver uses"),
        ("dh.yaml", "group-1024", "group-512", "there is no file 'group-512.yaml'"),
        ("dh.yaml", "scheme: dh", "scheme: rsa", "'rsa-1024' is already in"),
        ("group-1024.yaml", "values:", "value:", "did you mean 'values'"),
        ("group-1024.yaml", 'prime: "f', 'prime: "', "values.prime: expected pairs of hexadecimal digits"),
        ("group-1024.yaml", '"f4ea', '"', "secrets[1]: every secret must have the names and lengths of the first"),
    ],
)
def test_a_mistake_is_named_with_its_file(folder, file, old, new, message):
    edit(folder / file, re.escape(old), new)
    with pytest.raises(UsageError, match=f"{file}.*{re.escape(message)}"):
        kernel_inputs(find_kernel("dh-1024", [folder]))


def test_a_folder_with_no_description_is_refused(folder):
    (folder / "dh.yaml").unlink()
    with pytest.raises(UsageError, match="has no description"):
        find_kernel("dh-1024", [folder])
