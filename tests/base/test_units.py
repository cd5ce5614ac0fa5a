import pytest
from hypothesis import given
from hypothesis import strategies as st

from armcycles.base.units import format_size, parse_size


@given(st.integers(0, 2**40), st.sampled_from([1, 1 << 10, 1 << 20]))
def test_a_size_survives_its_spelling(count, multiple):
    assert parse_size(format_size(count * multiple)) == count * multiple


@pytest.mark.parametrize("text", ["", "k", "-1k", "16 kilos", "16,384", "0.3k", "16KiB8"])
def test_what_is_no_size_is_refused(text):
    with pytest.raises(ValueError, match="is not a"):
        parse_size(text)
