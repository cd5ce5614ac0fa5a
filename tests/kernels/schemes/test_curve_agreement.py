"""Key pairs, ECDH and ECIES, on prime and binary curves."""

import hmac

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.kdf.x963kdf import X963KDF

from armcycles.kernels.generators.binary_curves import binary_key
from tests.support.schemes import (
    BINARY_CURVES,
    MESSAGE,
    PRIME_CURVES,
    Group,
    buffer,
    fixed_key,
    flipped,
    halves,
    hash_bits,
    host,
    nist_name,
)
from tests.support.vectors import nist_records


def derive(kernel, peer):
    shared = buffer(len(peer) // 2)
    return shared.raw if kernel.call("ecdh_derive", shared, peer) else None


def public_key_for(kernel, group, private_key):
    public_key = buffer(2 * group.field_bytes)
    kernel.script_random(group.scalar_bytes(private_key))
    kernel.call("ec_keygen", buffer(group.order_bytes), public_key, returns=None)
    return public_key.raw


@pytest.mark.parametrize("curve", PRIME_CURVES)
def test_openssl_derives_the_same_key_pair_and_secret(curve):
    kernel = host(f"ecdh-{curve}")
    outputs = kernel.run()
    their_curve = getattr(ec, f"SECP{curve[1:]}R1")()
    fresh = ec.derive_private_key(int.from_bytes(outputs["private_key"]), their_curve)
    numbers = fresh.public_key().public_numbers()
    assert halves(outputs["public_key"]) == (numbers.x, numbers.y)
    fixed = ec.EllipticCurvePublicNumbers(*fixed_key(kernel)[1], their_curve).public_key()
    assert outputs["shared"] == fresh.exchange(ec.ECDH(), fixed)


@pytest.mark.parametrize("curve", BINARY_CURVES)
def test_affine_arithmetic_derives_the_same_secret_on_a_binary_curve(curve):
    kernel = host(f"ecdh-{curve}")
    outputs = kernel.run()
    assert len(outputs["public_key"]) == kernel.kernel.output_bytes
    assert outputs["shared"] == Group(kernel).shared_secret(
        int.from_bytes(outputs["private_key"]), fixed_key(kernel)[1]
    )


@pytest.mark.parametrize("curve", BINARY_CURVES)
def test_the_smallest_and_largest_scalars_give_the_right_points(curve):
    kernel = host(f"ecdh-{curve}")
    group = Group(kernel)
    point = None
    for scalar in range(1, 20):
        point = x, y = group.add(point, group.base)
        assert public_key_for(kernel, group, scalar) == group.point_bytes(point)
        assert public_key_for(kernel, group, group.order - scalar) == group.point_bytes((x, x ^ y))


def test_the_generator_gives_the_stored_key():
    kernel = host("ecdh-k163")
    assert all(kernel.inputs[name].hex() == digits for name, digits in binary_key("k163", 0).items())


@pytest.mark.parametrize("curve", ["p256", "k163", "b233"])
def test_a_point_off_the_curve_is_refused(curve):
    kernel = host(f"ecdh-{curve}")
    peer = Group(kernel).point_bytes(fixed_key(kernel)[1])
    assert derive(kernel, peer)
    assert derive(kernel, flipped(peer, -1)) is None


@pytest.mark.parametrize(("curve", "point"), [("k163", (0, 1)), ("k233", (0, 1)), ("k233", (1, 0)), ("k233", (1, 1))])
def test_a_point_of_order_two_or_four_is_refused(curve, point):
    kernel = host(f"ecdh-{curve}")
    assert derive(kernel, Group(kernel).point_bytes(point)) is None


@pytest.mark.parametrize("curve", PRIME_CURVES + BINARY_CURVES)
def test_key_pairs_and_shared_secrets_of_nist(shared, curve):
    def records(file, *names):
        found = [record for section, record in nist_records(shared / "vectors" / file) if section == nist_name(curve)]
        return [[int(record[name], 16) for name in names] for record in found if names[0] in record]

    kernel = host(f"ecdh-{curve}")
    group = Group(kernel)
    pairs = records("ecdsa/KeyPair.rsp", "d", "Qx", "Qy")
    secrets = records("ecdh/KAS_ECC_CDH_PrimitiveTest.txt", "dIUT", "QCAVSx", "QCAVSy", "ZIUT")
    assert (len(pairs), len(secrets)) == (10, 25)
    for d, x, y in pairs:
        assert halves(public_key_for(kernel, group, d)) == (x, y)
    for d, x, y, secret in secrets:
        kernel.load(ec_d=d)
        assert derive(kernel, group.point_bytes((x, y))) == secret.to_bytes(group.field_bytes)


def reference_ecies(kernel, message, k):
    group = Group(kernel)
    algorithm = getattr(hashes, f"SHA{hash_bits(kernel)}")()
    fresh_point = group.point_bytes(group.multiply(k, group.base))
    derivation = X963KDF(algorithm, algorithm.digest_size + len(message), None)
    stream = derivation.derive(fresh_point + group.shared_secret(k, fixed_key(kernel)[1]))
    body = bytes(plain ^ mask for plain, mask in zip(message, stream[algorithm.digest_size :], strict=True))
    return fresh_point + body + hmac.digest(stream[: algorithm.digest_size], body, algorithm.name)


@pytest.mark.parametrize("curve", ["p192", "p384", "p521", "k233", "b163-4k"])
def test_ecies_equals_the_reference_in_both_directions(curve):
    kernel = host(f"ecies-{curve}")
    group, message = Group(kernel), kernel.inputs["message"]
    theirs = reference_ecies(kernel, message, group.order // 3)
    assert len(theirs) == kernel.kernel.output_bytes
    ours, plaintext = buffer(len(theirs)), buffer(len(message))
    kernel.script_random(group.scalar_bytes(group.order // 3))
    kernel.call("ecies_encrypt", ours, message, len(message), returns=None)
    assert ours.raw == theirs
    assert kernel.call("ecies_decrypt", plaintext, theirs, len(message)) and plaintext.raw == message


@pytest.mark.parametrize("index", [1, 50, -1], ids=["point", "body", "tag"])
def test_ecies_refuses_a_damaged_ciphertext(index):
    kernel = host("ecies-p192")
    damaged = flipped(kernel.run()["ciphertext"], index)
    assert not kernel.call("ecies_decrypt", buffer(len(MESSAGE)), damaged, len(MESSAGE))
