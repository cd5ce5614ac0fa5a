import pytest

from tests.support.engine import assemble_arm


@pytest.fixture
def assemble(tmp_path):
    return lambda text: assemble_arm(text, tmp_path)
