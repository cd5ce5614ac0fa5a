"""Two names never merge, and none is dropped."""

import pytest

import armcycles
from armcycles import RunError


def marking(*names):
    return "".join(
        f'armcycles_mark("{name}"); for (int i = 0; i < {n}00; i++) v = i;' for n, name in enumerate(names, 1)
    )


@pytest.mark.parametrize(
    ("spelt", "shown"),
    [
        (["a" * 1023 + "1", "a" * 1023 + "2"], ["a" * 1023 + "1", "a" * 1023 + "2"]),
        ([r"caf\351", r"caf\350", "café"], [r"caf\xe9", r"caf\xe8", "café"]),
    ],
    ids=["long", "not UTF-8"],
)
def test_names_that_differ_in_their_last_byte_are_rows_of_their_own(source, spelt, shown):
    rows = armcycles.run(source(marking(*spelt) + 'armcycles_mark("")'))
    assert list(rows.operation) == [*shown, "program"]
    assert list(rows.stores // 100)[:-1] == list(range(1, len(shown) + 1))


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["program"], "may not be named 'program'"),
        (["a" * 1025], "longer than the limit of 1024 bytes"),
        ([r"\351", r"\\xe9"], "would both be shown as"),
    ],
)
def test_a_name_that_cannot_have_a_row_of_its_own_is_refused(source, names, cause):
    with pytest.raises(RunError, match=cause):
        armcycles.run(source(marking(*names)))
