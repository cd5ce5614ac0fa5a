"""Host builds of the kernels, and the curves on which the tests compute their own answers."""

import ctypes
import functools

from cryptography.hazmat.primitives.asymmetric import rsa

from armcycles.build.programs import kernel_inputs
from armcycles.kernels.generators.binary_curves import BinaryCurve
from armcycles.model.kernel import find_kernel
from tests.support.kernels import HostKernel
from tests.support.reference import Curve

MESSAGE = bytes(range(44))
PRIME_CURVES = [f"p{bits}" for bits in (192, 224, 256, 384, 521)]
BINARY_CURVES = [f"{kind}{bits}" for kind in "kb" for bits in (163, 233, 283, 409, 571)]

_binary_curve = functools.cache(BinaryCurve.named)


@functools.cache
def _built(name):
    return HostKernel(find_kernel(name))


def host(name):
    """The kernel with its own key, whatever an earlier test loaded."""
    kernel = _built(name)
    kernel.load(**kernel_inputs(kernel.kernel))
    return kernel


def buffer(length):
    return ctypes.create_string_buffer(length)


def flipped(data, index):
    damaged = bytearray(data)
    damaged[index] ^= 1
    return bytes(damaged)


class Group:
    """A kernel's curve, prime or binary, in affine arithmetic that shares nothing with the C library."""

    def __init__(self, kernel):
        name = kernel.kernel.parameter.split("-")[0]
        curve = _binary_curve(name) if name in BINARY_CURVES else Curve.from_inputs(kernel.inputs)
        self.add, self.multiply, self.base, self.order = curve.add, curve.multiply, curve.base, curve.order
        self.cofactor = getattr(curve, "cofactor", 1)
        self.field_bytes, self.order_bytes = len(kernel.inputs["curve_gx"]), len(kernel.inputs["curve_n"])

    def point_bytes(self, point):
        return b"".join(coordinate.to_bytes(self.field_bytes) for coordinate in point)

    def scalar_bytes(self, *scalars):
        return b"".join(scalar.to_bytes(self.order_bytes) for scalar in scalars)

    def shared_secret(self, scalar, point):
        return self.multiply(self.cofactor * scalar, point)[0].to_bytes(self.field_bytes)

    def digest_scalar(self, digest):
        return int.from_bytes(digest) >> max(0, 8 * len(digest) - self.order.bit_length())


def halves(data):
    return int.from_bytes(data[: len(data) // 2]), int.from_bytes(data[len(data) // 2 :])


def fixed_key(kernel):
    return kernel.number("ec_d"), (kernel.number("ec_qx"), kernel.number("ec_qy"))


def hash_bits(kernel):
    return dict(kernel.kernel.defines)["HASH_BITS"]


def nist_name(curve):
    return f"{curve[0].upper()}-{curve[1:]}"


def decrypt(kernel, function, block):
    message = buffer(len(block))
    length = kernel.call(function, message, block, returns=ctypes.c_int)
    return None if length < 0 else message.raw[:length]


def openssl_rsa_key(kernel):
    """A plain key comes without its factors, which OpenSSL needs."""
    n, e, d = (kernel.number(f"rsa_{name}") for name in "ned")
    p, q = (
        (kernel.number(f"rsa_{name}") for name in "pq")
        if "rsa_p" in kernel.inputs
        else rsa.rsa_recover_prime_factors(n, e, d)
    )
    numbers = rsa.RSAPrivateNumbers(p, q, d, d % (p - 1), d % (q - 1), pow(q, -1, p), rsa.RSAPublicNumbers(e, n))
    return numbers.private_key(unsafe_skip_rsa_key_validation=True)
