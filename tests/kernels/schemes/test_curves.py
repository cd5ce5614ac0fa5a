"""ECDSA and EC-ElGamal."""

import ctypes

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature, encode_dss_signature

from armcycles.build.programs import kernel_inputs
from armcycles.model.kernel import find_kernel
from tests.support.reference import Curve, elgamal_decrypt, elgamal_encrypt
from tests.support.schemes import host
from tests.support.vectors import nist_records

MESSAGE = bytes(range(44))
HASH_BITS = {192: 256, 224: 256, 256: 256, 384: 384, 521: 512}

every_curve = pytest.mark.parametrize("bits", HASH_BITS)


def openssl_key(bits, private_key):
    return ec.derive_private_key(private_key, getattr(ec, f"SECP{bits}R1")())


def pair(bits, first, second):
    return first.to_bytes((bits + 7) // 8) + second.to_bytes((bits + 7) // 8)


def verify(kernel, signature, message):
    return kernel.call("ecdsa_verify", signature, message, len(message))


@every_curve
def test_every_stored_public_key_is_the_one_that_openssl_derives(bits):
    kernel = find_kernel(f"ecdsa-p{bits}")
    for secret in range(kernel.secrets):
        inputs = kernel_inputs(kernel, secret)
        public = openssl_key(bits, int.from_bytes(inputs["ec_d"])).public_key().public_numbers()
        assert pair(bits, public.x, public.y) == inputs["ec_qx"] + inputs["ec_qy"]


@every_curve
def test_we_and_openssl_verify_each_other(bits):
    kernel = host(f"ecdsa-p{bits}")
    key = openssl_key(bits, kernel.number("ec_d"))
    algorithm = ec.ECDSA(getattr(hashes, f"SHA{HASH_BITS[bits]}")())
    ours = kernel.run()["signature"]
    assert len(ours) == kernel.kernel.output_bytes
    r, s = Curve.from_inputs(kernel.inputs).decode(ours)
    key.public_key().verify(encode_dss_signature(r, s), MESSAGE, algorithm)

    r, s = decode_dss_signature(key.sign(b"theirs", algorithm))
    order = kernel.number("curve_n")
    assert verify(kernel, pair(bits, r, s), b"theirs")
    assert not verify(kernel, pair(bits, r, s), b"others")
    for forged in [(r, s ^ 1), (r ^ 1, s), (0, s), (r, 0), (order, s), (r, order)]:
        assert not verify(kernel, pair(bits, *forged), b"theirs")


def vectors(shared, file, bits):
    wanted = f"P-{bits},SHA-{HASH_BITS[bits]}"
    records = [record for section, record in nist_records(shared / "vectors/ecdsa" / file) if section == wanted]
    assert len(records) == 15
    return records


@every_curve
def test_ecdsa_gives_the_signatures_of_nist(shared, bits):
    kernel = host(f"ecdsa-p{bits}")
    for record in vectors(shared, "SigGen.txt", bits):
        d, x, y, k, r, s = (int(record[name], 16) for name in ("d", "Qx", "Qy", "k", "R", "S"))
        message, signature = bytes.fromhex(record["Msg"]), ctypes.create_string_buffer(kernel.kernel.output_bytes)
        kernel.load(ec_d=d, ec_qx=x, ec_qy=y)
        kernel.script_random(k.to_bytes((bits + 7) // 8))
        kernel.call("ecdsa_sign", signature, message, len(message), returns=None)
        assert signature.raw == pair(bits, r, s)


@every_curve
def test_ecdsa_gives_the_verdicts_of_nist(shared, bits):
    kernel = host(f"ecdsa-p{bits}")
    for record in vectors(shared, "SigVer.rsp", bits):
        x, y, r, s = (int(record[name], 16) for name in ("Qx", "Qy", "R", "S"))
        kernel.load(ec_qx=x, ec_qy=y)
        assert verify(kernel, pair(bits, r, s), bytes.fromhex(record["Msg"])) == record["Result"].startswith("P")


@every_curve
def test_elgamal_sends_the_multiples_of_the_base_point_that_nist_lists(shared, bits):
    kernel = host(f"ec-elgamal-p{bits}")
    width = (bits + 7) // 8
    sections = nist_records(shared / "vectors/ecdsa/KeyPair.rsp")
    records = [record for section, record in sections if section == f"P-{bits}" and "d" in record]
    assert len(records) == 10
    for record in records:
        ciphertext = ctypes.create_string_buffer(4 * width)
        kernel.script_random(int(record["d"], 16).to_bytes(width))
        assert kernel.call("elgamal_encrypt", ciphertext, b"x", 1)
        assert ciphertext.raw[: 2 * width] == pair(bits, int(record["Qx"], 16), int(record["Qy"], 16))


@every_curve
def test_the_reference_decrypts_the_whole_message_from_the_elgamal_kernel(bits):
    kernel = host(f"ec-elgamal-p{bits}")
    curve = Curve.from_inputs(kernel.inputs)
    ciphertext, step = kernel.run()["ciphertext"], 4 * curve.field_bytes
    assert len(ciphertext) == kernel.kernel.output_bytes
    blocks = [ciphertext[start : start + step] for start in range(0, len(ciphertext), step)]
    plaintext = b"".join(elgamal_decrypt(curve, kernel.number("ec_d"), block) for block in blocks)
    assert plaintext.rstrip(b"\0") == MESSAGE
    assert len({block[: step // 2] for block in blocks}) == len(blocks), "each block needs its own k"


@every_curve
@pytest.mark.parametrize("byte", [b"\0", b"m", b"\xff"])
def test_elgamal_equals_the_reference_in_both_directions(bits, byte):
    kernel = host(f"ec-elgamal-p{bits}")
    curve = Curve.from_inputs(kernel.inputs)
    chunk, k = byte * (curve.field_bytes - 2), curve.order // 3
    theirs = elgamal_encrypt(curve, (kernel.number("ec_qx"), kernel.number("ec_qy")), chunk, k)
    ours, plaintext = ctypes.create_string_buffer(len(theirs)), ctypes.create_string_buffer(len(chunk))
    kernel.script_random(k.to_bytes(curve.field_bytes))
    assert kernel.call("elgamal_encrypt", ours, chunk, len(chunk)) and ours.raw == theirs
    assert kernel.call("elgamal_decrypt", plaintext, theirs) and plaintext.raw == chunk
    assert not kernel.call("elgamal_decrypt", plaintext, bytes([theirs[0] ^ 1]) + theirs[1:])
