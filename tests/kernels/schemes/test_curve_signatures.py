"""ECDSA on binary curves, and ECNR."""

import hashlib

import pytest

from tests.support.schemes import BINARY_CURVES, MESSAGE, Group, buffer, fixed_key, halves, hash_bits, host, nist_name
from tests.support.vectors import nist_records


def sign(kernel, message, k):
    signature = buffer(kernel.kernel.output_bytes)
    kernel.script_random(Group(kernel).scalar_bytes(k))
    kernel.call(f"{kernel.kernel.scheme}_sign", signature, message, len(message), returns=None)
    return halves(signature.raw)


def verify(kernel, message, r, s):
    return kernel.call(f"{kernel.kernel.scheme}_verify", Group(kernel).scalar_bytes(r, s), message, len(message))


def reference_signature(kernel, message, k):
    group, (private_key, _) = Group(kernel), fixed_key(kernel)
    digest = group.digest_scalar(hashlib.new(f"sha{hash_bits(kernel)}", message).digest())
    x, _ = group.multiply(k, group.base)
    if kernel.kernel.scheme == "ecdsa":
        return x % group.order, (digest + private_key * x) * pow(k, -1, group.order) % group.order
    r = (x + digest) % group.order
    return r, (k - private_key * r) % group.order


@pytest.mark.parametrize(
    "name",
    [*(f"ecdsa-{curve}" for curve in BINARY_CURVES), "ecnr-p192", "ecnr-p521", "ecnr-k283", "ecnr-b163-4k"],
)
def test_a_signature_equals_the_reference_and_no_other_verifies(name):
    kernel = host(name)
    order = kernel.number("curve_n")
    r, s = reference_signature(kernel, MESSAGE, order // 3)
    assert sign(kernel, MESSAGE, order // 3) == (r, s)
    assert verify(kernel, MESSAGE, r, s)
    assert not verify(kernel, b"another message", r, s)
    for forged in [(r ^ 1, s), (r, s ^ 1), (0, s), (r, 0), (order, s), (r, order)]:
        assert not verify(kernel, MESSAGE, *forged)


@pytest.mark.parametrize("curve", BINARY_CURVES)
def test_ecdsa_gives_the_signatures_and_verdicts_of_nist(shared, curve):
    kernel = host(f"ecdsa-{curve}")

    def records(file):
        wanted = f"{nist_name(curve)},SHA-{hash_bits(kernel)}"
        found = [record for section, record in nist_records(shared / "vectors/ecdsa" / file) if section == wanted]
        assert len(found) == 15
        return found

    for record in records("SigGen.txt"):
        d, k, r, s = (int(record[name], 16) for name in ("d", "k", "R", "S"))
        kernel.load(ec_d=d)
        assert sign(kernel, bytes.fromhex(record["Msg"]), k) == (r, s)
    for record in records("SigVer.rsp"):
        x, y, r, s = (int(record[name], 16) for name in ("Qx", "Qy", "R", "S"))
        kernel.load(ec_qx=x, ec_qy=y)
        assert verify(kernel, bytes.fromhex(record["Msg"]), r, s) == record["Result"].startswith("P")
