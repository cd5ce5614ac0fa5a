import pytest

from tests.support import engine as support


@pytest.fixture
def assemble(tmp_path):
    return lambda text: support.assemble(text, tmp_path)
