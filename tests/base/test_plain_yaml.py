import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from armcycles.base.errors import UsageError
from armcycles.base.files import MAX_YAML_BYTES
from armcycles.base.plain_yaml import parse_yaml, read_yaml

WORDS = st.text("abcxyz-_ :#'\"é", max_size=8)
DOCUMENTS = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**9), 10**9) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=10,
)


@given(DOCUMENTS)
def test_reads_what_pyyaml_writes(document):
    assert parse_yaml(yaml.safe_dump(document), "file") == document


@pytest.mark.parametrize(
    ("text", "value"), [("016", 16), ("0x10", 16), ("1e3", 1000), ("no", "no"), ("1:30", "1:30"), ("'7'", "7")]
)
def test_scalars_mean_what_they_look_like(text, value):
    assert parse_yaml(f"key: {text}", "file") == {"key": value}


def test_an_alias_is_a_copy_and_a_merge_yields_to_own_keys():
    document = parse_yaml("a: &a {x: 1, y: 2}\nb: *a\nc: {y: 3, <<: *a}", "file")
    document["a"]["x"] = 9
    assert document["b"] == {"x": 1, "y": 2}
    assert document["c"] == {"x": 1, "y": 3}


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 20))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(b"a: 1\nb: 2\na: 3", "line 3: the key 'a' is given twice", id="duplicate"),
        pytest.param(ALIAS_BOMB.encode(), "more than the limit of 200000 values", id="alias-bomb"),
        pytest.param(b"[" * 40 + b"]" * 40, "nested deeper", id="deep"),
        pytest.param(b"a: &a [*a]", "names no complete value", id="circular"),
        pytest.param(b"a: !!python/name:os.system x", "tags", id="tag"),
        pytest.param(b"a:\n\tb: 1", "indent with spaces", id="tab"),
        pytest.param(b"a: 1\n---\na: 2", "second document", id="two-documents"),
        pytest.param(b"a: 1\nb: caf\xe9", "line 2 is not UTF-8", id="latin-1"),
        pytest.param(rb'a: "\0"', "zero byte", id="escaped-zero"),
        pytest.param("a:\xa01\nb: 2".encode(), "no-break space", id="no-break-space"),
        pytest.param(b"a: \0", "not text", id="binary"),
        pytest.param(b"#" * (MAX_YAML_BYTES + 1), "larger than the limit", id="large"),
    ],
)
def test_bad_yaml_is_refused_with_file_and_cause(tmp_path, content, cause):
    (tmp_path / "bad.yaml").write_bytes(content)
    with pytest.raises(UsageError, match=f"bad.yaml.*{cause}"):
        read_yaml(tmp_path / "bad.yaml")
