"""Basic and negated scalar multiplication."""

import pytest

from armcycles.base.paths import KERNELS
from armcycles.kernels.generators.small_curves import curve_file
from tests.support.schemes import Group, buffer, host


@pytest.mark.parametrize("name", ["basic-w32", "negated-w32", "negated-w64", "negated-w128", "negated-p192"])
def test_multiples_equal_the_reference_on_both_sides_of_half_the_order(name):
    kernel = host(f"scalar-{name}")
    group = Group(kernel)
    assert group.multiply(group.order, group.base) is None
    for scalar in (1, 2, group.order // 3, group.order // 2, group.order // 2 + 1, group.order - 2, group.order - 1):
        ours = buffer(2 * group.field_bytes)
        kernel.call("multiply_base", ours, group.scalar_bytes(scalar), returns=None)
        assert ours.raw == group.point_bytes(group.multiply(scalar, group.base))


def test_both_methods_get_the_same_scalars_and_all_are_worth_negating():
    basic, negated = (host(f"scalar-{method}-w32-x256") for method in ("basic", "negated"))
    outputs = basic.run()
    assert negated.run() == outputs
    scalars = {int.from_bytes(outputs["scalars"][start : start + 4]) for start in range(0, 1024, 4)}
    assert len(scalars) == 256
    assert all(basic.number("curve_n") // 2 < scalar < basic.number("curve_n") for scalar in scalars)


def test_the_generator_writes_the_stored_curve():
    assert curve_file(32) == (KERNELS / "inputs" / "curve-w32.yaml").read_text()
