import ctypes
import hashlib
import random

import pytest

from tests.support.reference import Mqq
from tests.support.schemes import host

# The first 8 bytes of SHA-256 of the public rows, and of the ciphertext. They are the project's own answers.
ANSWERS = {
    160: ("cbe6253f1094987c", "97237f540ebbb402"),
    192: ("7a78cb2cac1889c1", "477c7bc7c7ed61be"),
    224: ("6edf2c5772a65da9", "dcaab5e7b29ac354"),
    256: ("036f0abba7ae7ccb", "2863d805a023086b"),
}

every_size = pytest.mark.parametrize("bits", ANSWERS)


def apply(direction, block):
    out = ctypes.create_string_buffer(len(block))
    host(f"mqq-{8 * len(block)}").call(f"mqq_{direction}", out, block, returns=None)
    return out.raw


@every_size
def test_known_answers_and_sizes(bits):
    built = host(f"mqq-{bits}")
    kernel, inputs = built.kernel, built.inputs
    ciphertext = built.run()["ciphertext"]
    digests = tuple(hashlib.sha256(data).hexdigest()[:16] for data in (inputs["mqq_public"], ciphertext))
    assert digests == ANSWERS[bits]
    assert (len(inputs["mqq_public"]), len(ciphertext)) == (kernel.public_key_bytes, kernel.output_bytes)
    private = [value for name, value in inputs.items() if name not in ("mqq_public", "message")]
    assert sum(map(len, private)) == kernel.private_key_bytes == bits * bits // 4 + 69
    assert kernel.broken and kernel.security_bits is None


def test_the_quasigroup_is_a_latin_square_that_both_divisions_undo():
    product, c = Mqq(160).product, host("mqq-160").c
    table = [[product(a, b) for b in range(256)] for a in range(256)]
    assert (table[1][2], table[2][1]) == (0x9F, 0x1C)
    assert all(len(set(line)) == 256 for line in (*table, *zip(*table, strict=True)))
    for a, row in enumerate(table):
        assert [c.mqq_divide_left(a, w) for w in row] == list(range(256))
        assert {c.mqq_divide_right(w, b) for b, w in enumerate(row)} == {a}


@every_size
def test_the_public_rows_give_the_secret_map_and_decryption_is_its_inverse(bits):
    reference, rng = Mqq(bits), random.Random(bits)
    for block in [bytes(bits // 8), b"\xff" * (bits // 8), *(rng.randbytes(bits // 8) for _ in range(10))]:
        assert apply("encrypt", block) == reference.encrypt(block)
        assert apply("decrypt", reference.encrypt(block)) == block
        assert apply("encrypt", apply("decrypt", block)) == block


def test_the_degree_is_exactly_two():
    rng = random.Random(2)
    a, b = rng.getrandbits(160), rng.getrandbits(160)

    def second_difference(x):
        total = 0
        for point in (x, x ^ a, x ^ b, x ^ a ^ b):
            total ^= int.from_bytes(apply("encrypt", point.to_bytes(20)))
        return total

    (difference,) = {second_difference(rng.getrandbits(160)) for _ in range(8)}
    assert difference != 0
