"""RSA signatures, OAEP, PSS, long messages, key generation, and Rabin."""

import dataclasses
import math
import re

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from armcycles.model.kernel import find_kernel
from tests.support.kernels import HostKernel
from tests.support.schemes import MESSAGE, buffer, decrypt, flipped, hash_bits, host, openssl_rsa_key
from tests.support.vectors import nist_records, rsa_labs_fields


def openssl_hash(kernel):
    return getattr(hashes, f"SHA{hash_bits(kernel)}")()


def produce(kernel, function, message, *more):
    block = buffer(len(kernel.inputs["rsa_n"]))
    kernel.call(function, block, message, len(message), *more, returns=None)
    return block.raw


@pytest.mark.parametrize("bits", [1024, 2240, 7680])
def test_a_signature_equals_that_of_openssl(bits):
    kernel = host(f"rsa-sign-{bits}")
    theirs = openssl_rsa_key(kernel).sign(MESSAGE, padding.PKCS1v15(), openssl_hash(kernel))
    assert kernel.run()["signature"] == theirs
    assert not kernel.call("rsa_verify", theirs, b"other", 5)
    assert not kernel.call("rsa_verify", flipped(theirs, -1), MESSAGE, len(MESSAGE))


@pytest.mark.parametrize("bits", [1024, 3072])
def test_we_and_openssl_verify_each_other_with_pss(bits):
    kernel = host(f"rsa-pss-{bits}")
    key, algorithm = openssl_rsa_key(kernel), openssl_hash(kernel)
    pss = padding.PSS(padding.MGF1(algorithm), algorithm.digest_size)
    key.public_key().verify(kernel.run()["signature"], MESSAGE, pss, algorithm)
    theirs = key.sign(b"theirs", pss, algorithm)
    assert kernel.call("pss_verify", theirs, b"theirs", 6, algorithm.digest_size)
    assert not kernel.call("pss_verify", theirs, b"others", 6, algorithm.digest_size)
    assert not kernel.call("pss_verify", theirs, b"theirs", 6, algorithm.digest_size - 1)


@pytest.mark.parametrize("bits", [1024, 3072])
def test_we_and_openssl_decrypt_each_other_with_oaep(bits):
    kernel = host(f"rsa-oaep-{bits}")
    key, algorithm = openssl_rsa_key(kernel), openssl_hash(kernel)

    def oaep(label=None):
        return padding.OAEP(padding.MGF1(algorithm), algorithm, label)

    assert key.decrypt(kernel.run()["ciphertext"], oaep()) == MESSAGE
    for message in (b"", b"\0\1theirs", b"\xff" * (bits // 8 - 66)):
        assert decrypt(kernel, "oaep_decrypt", key.public_key().encrypt(message, oaep())) == message
    assert decrypt(kernel, "oaep_decrypt", key.public_key().encrypt(MESSAGE, oaep(b"label"))) is None


def test_openssl_decrypts_every_block_of_a_long_message():
    kernel = host("rsa-1024-4k")
    ciphertext = kernel.run()["ciphertext"]
    assert len(ciphertext) == kernel.kernel.output_bytes
    blocks = [ciphertext[start : start + 128] for start in range(0, len(ciphertext), 128)]
    key = openssl_rsa_key(kernel)
    assert b"".join(key.decrypt(block, padding.PKCS1v15()) for block in blocks) == bytes(range(256)) * 16


@pytest.mark.parametrize("bits", [1024, 1536])
def test_openssl_accepts_generated_keys(bits):
    kernel, moduli = host(f"rsa-keygen-{bits}"), set()
    for _ in range(2):
        key, half = kernel.run()["key"], bits // 16
        n = int.from_bytes(key[: 2 * half])
        p, q, dp, dq, qinv = (int.from_bytes(key[start : start + half]) for start in range(2 * half, len(key), half))
        d = pow(65537, -1, math.lcm(p - 1, q - 1))
        assert (
            rsa.RSAPrivateNumbers(p, q, d, dp, dq, qinv, rsa.RSAPublicNumbers(65537, n)).private_key().key_size == bits
        )
        assert p % 4 == q % 4 == 3, "Rabin uses these keys too"
        moduli.add(n)
    assert len(moduli) == 2


def rabin_block(kernel, filler, tail):
    """The square of a padded block that ends with `tail`."""
    size = len(kernel.inputs["rsa_n"])
    block = b"\0\2" + bytes([filler]) * (size - len(tail) - 3) + b"\0" + tail
    return pow(int.from_bytes(block), 2, kernel.number("rsa_n")).to_bytes(size)


def test_rabin_equals_the_reference_whichever_root_holds_the_message():
    kernel, roots = host("rabin-1024"), set()
    p, q = kernel.number("rsa_p"), kernel.number("rsa_q")
    for filler in range(1, 25):
        tail = MESSAGE + MESSAGE[-8:]
        theirs, random = rabin_block(kernel, filler, tail), bytes([filler]) * (128 - len(tail) - 3)
        kernel.script_random(random)
        assert produce(kernel, "rabin_encrypt", MESSAGE) == theirs
        assert decrypt(kernel, "rabin_decrypt", theirs) == MESSAGE
        roots.add(tuple(pow(int.from_bytes(b"\2" + random + b"\0" + tail), prime // 2, prime) for prime in (p, q)))
    assert len(roots) == 4


def test_rabin_refuses_a_block_that_does_not_repeat_its_end():
    kernel = host("rabin-1024")
    assert decrypt(kernel, "rabin_decrypt", rabin_block(kernel, 1, MESSAGE)) is None
    assert decrypt(kernel, "rabin_decrypt", b"\xff" * 128) is None


def with_key(name, folder, key, **defines):
    """A kernel built for a key from a file of known answers, of whatever size."""
    lines = [f'  rsa_{part}: "{value.hex()}"' for part, value in key.items()]
    (folder / "key.yaml").write_text("\n".join(["format: 1", "values:", *lines]))
    changes = {"inputs": (folder / "key.yaml",), "defines": tuple(defines.items()), "message_bytes": 1}
    return HostKernel(dataclasses.replace(find_kernel(name), **changes))


def rsa_labs_examples(path, name, folder, last_field):
    """(kernel, fields) for each example, all of which use SHA-1."""
    titles = {
        "n": "modulus",
        "e": "public exponent",
        "p": "prime [1p]$",
        "q": "prime [2q]$",
        "dp": "exponent (1|dp)",
        "dq": "exponent (2|dq)",
        "qinv": "coefficient",
    }
    key, fields = {}, {}
    for title, value in rsa_labs_fields(path):
        fields[title] = value
        key |= {part: value for part, pattern in titles.items() if re.search(pattern, title.lower())}
        if "qinv" in key:
            kernel, key = with_key(name, folder, key, HASH_BITS=160), {}
        if title == last_field:
            yield kernel, fields


def test_signatures_of_rsa_laboratories(shared, tmp_path):
    checked = 0
    path = shared / "vectors/rsa/pkcs1v15sign-vectors.txt"
    for kernel, fields in rsa_labs_examples(path, "rsa-sign-1024", tmp_path, "Signature"):
        message = fields["Message to be signed"]
        assert produce(kernel, "rsa_sign", message) == fields["Signature"]
        assert kernel.call("rsa_verify", fields["Signature"], message, len(message))
        checked += 1
    assert checked == 60


def test_pss_signatures_of_rsa_laboratories(shared, tmp_path):
    checked = 0
    for kernel, fields in rsa_labs_examples(shared / "vectors/rsa/pss-vect.txt", "rsa-pss-1024", tmp_path, "Signature"):
        message = fields["Message to be signed"]
        kernel.script_random(fields["Salt"])
        assert produce(kernel, "pss_sign", message, 20) == fields["Signature"]
        assert kernel.call("pss_verify", fields["Signature"], message, len(message), 20)
        checked += 1
    assert checked == 60


def test_oaep_ciphertexts_of_rsa_laboratories(shared, tmp_path):
    checked = 0
    path = shared / "vectors/rsa/oaep-vect.txt"
    for kernel, fields in rsa_labs_examples(path, "rsa-oaep-1024", tmp_path, "Encryption"):
        kernel.script_random(fields["Seed"])
        assert produce(kernel, "oaep_encrypt", fields["Message to be encrypted"]) == fields["Encryption"]
        assert decrypt(kernel, "oaep_decrypt", fields["Encryption"]) == fields["Message to be encrypted"]
        checked += 1
    assert checked == 60


@pytest.mark.parametrize("file", ["SigGen15_186-3.txt", "SigGenPSS_186-3.txt"])
@pytest.mark.parametrize(("bits", "digest_bits"), [(1024, 256), (2048, 384), (3072, 256), (2048, 512)])
def test_signatures_of_nist(shared, tmp_path, file, bits, digest_bits):
    records = [record for section, record in nist_records(shared / "vectors/rsa" / file) if section == f"mod = {bits}"]
    key = {part: bytes.fromhex(record[part]) for record in records for part in "ned" if part in record}
    name = "rsa-pss-1024" if "PSS" in file else "rsa-sign-1024"
    kernel = with_key(name, tmp_path, key, HASH_BITS=digest_bits, RSA_PLAIN=1)
    examples = [record for record in records if record.get("SHAAlg") == f"SHA{digest_bits}"]
    assert len(examples) == 10
    for record in examples:
        message, salt = bytes.fromhex(record["Msg"]), bytes.fromhex(record.get("SaltVal", ""))
        kernel.script_random(salt)
        ours = produce(kernel, "pss_sign", message, len(salt)) if salt else produce(kernel, "rsa_sign", message)
        assert ours.hex() == record["S"]
