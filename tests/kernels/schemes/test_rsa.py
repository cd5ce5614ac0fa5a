import ctypes
import dataclasses

import pytest
from cryptography.hazmat.primitives.asymmetric import padding

from armcycles.base.paths import KERNELS
from armcycles.build.programs import kernel_inputs
from armcycles.kernels.generators.fixed_keys import key_file
from armcycles.model.kernel import find_kernel
from tests.support.kernels import HostKernel
from tests.support.schemes import MESSAGE, decrypt, host, openssl_rsa_key
from tests.support.vectors import rsa_labs_fields

NAMES = ["rsa-1024", "rsa-2048", "rsa-3072", "rsa-7680", "rsa-15360", "rsa-1024-plain", "rsa-2048-plain"]


def key_numbers(name, secret=0):
    inputs = kernel_inputs(find_kernel(name), secret)
    return {key.removeprefix("rsa_"): int.from_bytes(value) for key, value in inputs.items()}


def encrypt(kernel, message):
    block = ctypes.create_string_buffer(len(kernel.inputs["rsa_n"]))
    kernel.call("rsa_encrypt", block, message, len(message), returns=None)
    return block.raw


@pytest.mark.parametrize("name", NAMES)
def test_we_and_openssl_decrypt_each_other(name):
    key = openssl_rsa_key(host(name))
    ciphertext = encrypt(host(name), MESSAGE)
    assert len(ciphertext) == find_kernel(name).output_bytes
    assert key.decrypt(ciphertext, padding.PKCS1v15()) == MESSAGE
    assert decrypt(host(name), "rsa_decrypt", key.public_key().encrypt(b"theirs", padding.PKCS1v15())) == b"theirs"


@pytest.mark.parametrize("name", NAMES)
def test_every_key_has_its_size_and_kind_of_exponent(name):
    bits = int(name.split("-")[1])
    keys = [key_numbers(name, secret) for secret in range(find_kernel(name).secrets)]
    assert len({key["d"] for key in keys}) == len(keys) >= 2
    for key in keys:
        assert key["n"].bit_length() == bits
        if name.endswith("-plain"):
            assert key["e"].bit_length() == bits and "p" not in key
            assert pow(2, key["e"] * key["d"], key["n"]) == 2
        else:
            assert key["e"] == 65537 and key["p"] * key["q"] == key["n"]
            assert key["e"] * key["dp"] % (key["p"] - 1) == key["e"] * key["dq"] % (key["q"] - 1) == 1


def test_the_generator_writes_the_stored_keys():
    for name in ("rsa-1024", "key-p192"):
        assert key_file(name) == (KERNELS / "inputs" / f"{name}.yaml").read_text()


@pytest.mark.parametrize(
    "start", [b"\0\1" + b"x" * 20 + b"\0", b"\1\2" + b"x" * 20 + b"\0", b"\0\2" + b"x" * 7 + b"\0", b"\0\2"]
)
def test_bad_padding_is_refused(start):
    key = key_numbers("rsa-1024")
    block = pow(int.from_bytes(start.ljust(128, b"m")), key["e"], key["n"]).to_bytes(128)
    assert decrypt(host("rsa-1024"), "rsa_decrypt", block) is None


def test_a_block_above_the_modulus_is_refused():
    assert decrypt(host("rsa-1024"), "rsa_decrypt", b"\xff" * 128) is None


def test_known_answers_of_rsa_laboratories(shared):
    names = {"Modulus": "n", "Public exponent": "e", "Prime 1": "p", "Prime 2": "q", "Coefficient": "qinv"}
    names |= {"Prime exponent 1": "dp", "Prime exponent 2": "dq"}
    fields, checked = {}, 0
    for title, value in rsa_labs_fields(shared / "vectors/rsa/pkcs1v15crypt-vectors.txt"):
        fields[title] = value
        if title == "Coefficient":
            inputs = (KERNELS / "inputs" / f"rsa-{8 * len(fields['Modulus'])}.yaml",)
            kernel = HostKernel(dataclasses.replace(find_kernel("rsa-1024"), inputs=inputs))
            kernel.load(**{f"rsa_{name}": int.from_bytes(fields[key]) for key, name in names.items()})
        if title == "Encryption":
            kernel.script_random(fields["Seed"])
            assert encrypt(kernel, fields["Message"]) == value
            assert decrypt(kernel, "rsa_decrypt", value) == fields["Message"]
            checked += 1
    assert checked == 60
