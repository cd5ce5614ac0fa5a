"""X25519 and Ed25519."""

import random

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from hypothesis import given
from hypothesis import strategies as st

from armcycles.base.paths import KERNELS
from armcycles.build.programs import kernel_inputs
from armcycles.kernels.generators.curve25519 import P, constants_header
from armcycles.model.kernel import find_kernel
from tests.support.schemes import buffer, flipped, host
from tests.support.vectors import nist_records

ORDER = 2**252 + 27742317777372353535851937790883648493

# Words of all zeros or all ones, and numbers beside a multiple of p, make the longest carries.
words = st.sampled_from([0, 1, 2**31 - 1, 2**31, 2**32 - 38, 2**32 - 1]) | st.integers(0, 2**32 - 1)
elements = st.one_of(
    st.lists(words, min_size=8, max_size=8).map(lambda parts: sum(part << 32 * i for i, part in enumerate(parts))),
    st.builds(lambda times, offset: (times * P + offset) % 2**256, st.integers(0, 2), st.integers(-40, 40)),
)


def little(number):
    return number.to_bytes(32, "little")


def x25519(kernel, scalar, point):
    result = buffer(32)
    return result.raw if kernel.call("x25519", result, scalar, point) else None


def sign(kernel, seed, message):
    public_key, signature = buffer(32), buffer(64)
    kernel.call("ed25519_public_key", public_key, seed, returns=None)
    kernel.call("ed25519_sign", signature, message, len(message), seed, public_key, returns=None)
    return public_key.raw, signature.raw


def verify(kernel, public_key, signature, message):
    return kernel.call("ed25519_verify", signature, message, len(message), public_key)


@pytest.fixture(scope="module")
def exchange():
    return host("x25519")


@given(a=elements, b=elements)
def test_the_field_equals_the_integers_modulo_p(exchange, a, b):
    def ours(function, *operands):
        result, reduced = buffer(32), buffer(32)
        exchange.call(f"element_{function}", result, *operands, returns=None)
        exchange.call("element_to_bytes", reduced, result, returns=None)
        return int.from_bytes(reduced.raw, "little")

    assert ours("add", little(a), little(b)) == (a + b) % P
    assert ours("subtract", little(a), little(b)) == (a - b) % P
    assert ours("multiply", little(a), little(b)) == a * b % P
    assert ours("square", little(a)) == a * a % P
    assert ours("scale_add", little(a), 2**24 - 1, little(b)) == (a * (2**24 - 1) + b) % P
    assert ours("invert", little(a)) == pow(a, P - 2, P)


def test_x25519_equals_openssl(exchange):
    source = random.Random(0)
    for point in [*(source.randbytes(32) for _ in range(20)), little(P + 9), b"\xff" * 32]:
        scalar = source.randbytes(32)
        theirs = X25519PrivateKey.from_private_bytes(scalar).exchange(X25519PublicKey.from_public_bytes(point))
        assert x25519(exchange, scalar, point) == theirs


@pytest.mark.parametrize("point", [0, 1, P - 1, P])
def test_x25519_refuses_a_point_of_small_order(exchange, point):
    assert x25519(exchange, b"\x55" * 32, little(point)) is None


def test_x25519_gives_the_answers_of_rfc_7748(shared, exchange):
    records = [record for _, record in nist_records(shared / "vectors/x25519/rfc7748.txt")]
    assert len(records) == 3
    for record in records:
        scalar, point, answer = (bytes.fromhex(record[name]) for name in ("INPUT_SCALAR", "INPUT_U", "OUTPUT_U"))
        assert x25519(exchange, scalar, point) == answer


def test_ed25519_equals_openssl():
    kernel, source = host("ed25519"), random.Random(0)
    for length in range(0, 300, 13):
        seed, message = source.randbytes(32), source.randbytes(length)
        key = Ed25519PrivateKey.from_private_bytes(seed)
        theirs = key.public_key().public_bytes_raw(), key.sign(message)
        assert sign(kernel, seed, message) == theirs
        assert verify(kernel, *theirs, message)


def test_ed25519_refuses_forgeries():
    kernel = host("ed25519")
    public_key, signature = sign(kernel, bytes(32), b"message")
    unreduced = signature[:32] + little(int.from_bytes(signature[32:], "little") + ORDER)
    assert not verify(kernel, public_key, signature, b"another")
    for forged in (flipped(signature, 0), flipped(signature, 32), unreduced):
        assert not verify(kernel, public_key, forged, b"message")
    for other_key in (flipped(public_key, 0), little(2), little(P + 1)):
        assert not verify(kernel, other_key, signature, b"message")


def test_ed25519_gives_the_answers_of_its_authors(shared):
    kernel, lines = host("ed25519"), (shared / "vectors/ed25519/sign.input").read_text().split()
    assert len(lines) == 129
    for line in lines:
        keys, public_key, message, signed, _ = map(bytes.fromhex, line.split(":"))
        assert sign(kernel, keys[:32], message) == (public_key, signed[:64])
        assert verify(kernel, public_key, signed[:64], message)


@pytest.mark.parametrize(("name", "key_type"), [("x25519", X25519PrivateKey), ("ed25519", Ed25519PrivateKey)])
def test_every_stored_public_key_is_the_one_that_openssl_derives(name, key_type):
    kernel = find_kernel(name)
    for secret in range(kernel.secrets):
        inputs = kernel_inputs(kernel, secret)
        assert (
            key_type.from_private_bytes(inputs["private_key"]).public_key().public_bytes_raw() == inputs["public_key"]
        )


def test_the_generator_writes_the_stored_constants():
    assert constants_header() == (KERNELS / "curve25519" / "edwards25519_constants.h").read_text()
