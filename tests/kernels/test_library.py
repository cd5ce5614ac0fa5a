"""The big-number library against Python's integers, on the host and on each architecture's own multiply-accumulate.

Real MIRACL takes the same cases where it is present, which shows that the API is its API.
"""

import functools
import hashlib
import math
import random

import pytest

from armcycles.build.programs import kernel_inputs
from armcycles.model.kernel import find_kernel
from tests.support.kernels import ARCHITECTURES, ArmKernel, HostKernel
from tests.support.paths import KERNEL_PROGRAMS
from tests.support.reference import Curve, jacobi

REGISTERS = "abcdef"
P224 = 2**224 - 2**96 + 1
PRIMES = [3, 5, 13, 17, 41, 65537, 2**61 - 1, 2**127 - 1, P224, 2**255 - 19]


@pytest.fixture(scope="module", params=["host", *ARCHITECTURES, "miracl"])
def calculator(request):
    kernel = find_kernel("calculator", [KERNEL_PROGRAMS])
    if request.param == "host":
        return HostKernel(kernel)
    return ArmKernel(kernel, library="miracl") if request.param == "miracl" else ArmKernel(kernel, request.param)


def encode(number):
    magnitude = abs(number).to_bytes((abs(number).bit_length() + 7) // 8)
    return bytes([number < 0]) + len(magnitude).to_bytes(2) + magnitude


def decode(data):
    while data:
        end = 3 + int.from_bytes(data[1:3])
        yield int.from_bytes(data[3:end]) * (-1 if data[0] else 1)
        data = data[end:]


def script(cases):
    padded = ((name, (*operands, 0, 0, 0, 0, 0, 0)[: len(REGISTERS)]) for name, operands, _ in cases)
    return b"".join(name.encode() + b"\0" + b"".join(map(encode, operands)) for name, operands in padded) + b"\0"


def answers(calculator, cases):
    outputs = calculator.run(message=script(cases))
    return [dict(zip(["result", *REGISTERS], decode(data), strict=True)) for data in outputs.values()]


def awkward(rng, max_words):
    """A number rich in words such as 0 and ffffffff, which find lost carries and bad quotient estimates."""
    words = [0, 1, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFF]
    count = rng.randint(0, max_words)
    if rng.random() < 0.3:
        return rng.getrandbits(32 * count) >> rng.randrange(32)
    return sum(rng.choice([*words, rng.getrandbits(32)]) << 32 * index for index in range(count))


def truncated(x, y):
    quotient = abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)
    return quotient, x - quotient * y


def arithmetic(rng):
    for _ in range(60):
        x, y, z = (awkward(rng, 20) * rng.choice([1, 1, -1]) for _ in range(3))
        n = rng.choice([1, 2, 3, 256, 997, 2**29 + 11]) * rng.choice([1, -1])
        shift = rng.randint(-100, 100)
        yield "add", (x, y), {"a": x + y, "b": y}
        yield "subtract", (x, y), {"b": x - y}
        yield "subtract", (x, x), {"b": 0}
        yield "multiply", (x, y), {"a": x * y}
        yield "square", (x,), {"a": x * x}
        yield "compare", (x, y), {"result": (x > y) - (x < y)}
        yield "incr", (x, n), {"a": x + n}
        yield "decr", (x, n), {"a": x - n}
        yield "premult", (x, n), {"a": x * n}
        yield "negify", (x,), {"b": -x, "c": abs(x)}
        yield "sftbit", (x, shift), {"a": x << shift if shift >= 0 else truncated(x, 1 << -shift)[0]}
        yield "expb2", (x, abs(shift)), {"a": 1 << abs(shift)}
        yield "logb2", (x,), {"result": x.bit_length()}
        yield "remain", (x, abs(n)), {"result": truncated(x, n)[1]}
        yield "subdiv", (x, abs(n)), dict(zip(["a", "result"], truncated(x, abs(n)), strict=True))
        yield "mad", (x, y, z, abs(z * n) + 1), {"a": truncated(x * y + z, abs(z * n) + 1)[1]}


def division(rng):
    for _ in range(500):
        y = awkward(rng, 6) + 1
        x = rng.choice([awkward(rng, 12), y * awkward(rng, 4) + rng.choice([0, y - 1])]) * rng.choice([1, 1, -1])
        quotient, remainder = truncated(x, y)
        yield "divide", (x, y), {"a": remainder, "b": y, "c": quotient}
        yield "modulo", (x, y), {"a": remainder, "b": y}


def number_theory(rng):
    for _ in range(150):
        x, y = awkward(rng, 10) + 1, awkward(rng, 10) + 2
        yield "egcd", (x * 6, y * 15), {"c": math.gcd(x * 6, y * 15)}
        yield "jack", (x, y | 1), {"result": jacobi(x, y | 1)}
        if math.gcd(x, y) == 1:
            inverse = pow(x, -1, y)
            yield "invmodp", (x, y), {"result": 1, "a": inverse}
            yield "xgcd", (x, y), {"c": inverse, "d": (1 - x * inverse) // y, "e": 1}
        else:
            yield "invmodp", (x, y), {"result": min(math.gcd(x, y), 2**30)}
    # Carmichael numbers, strong pseudoprimes to the first bases, and a square of a prime.
    for composite in [0, 1, 4, 561, 997 * 991, 1009 * 1009, 3215031751, 2152302898747, (2**61 - 1) * (2**89 - 1)]:
        yield "isprime", (composite,), {"result": 0}
    yield "isprime", (2**277 - 1,), {"result": 0}  # long, with no small factor, and a strong pseudoprime to base 2
    for prime in [2, 997, 1009, 1000003, *PRIMES]:
        yield "isprime", (prime,), {"result": 1}
    for start, prime in [(0, 2), (2, 3), (113, 127), (2**64, 2**64 + 13), (2**128, 2**128 + 51)]:
        yield "nxprime", (start,), {"a": prime}


def modular(rng):
    for _ in range(60):
        n = awkward(rng, 19) + 2 | 1
        x, y, exponent = awkward(rng, 19) % n, awkward(rng, 19) % n, awkward(rng, 10)
        yield "residues", (x, y, n), {"a": -x % n, "d": (x + y) % n, "e": (x - y) % n, "f": x * y % n}
        yield "powmod", (x + 1, exponent + 1, n), {"a": pow(x + 1, exponent + 1, n)}
    yield "powmod", (5, 0, 7), {"a": 1}
    yield "powmod", (2**2047 + 1, 65537, 2**2048 - 1), {"a": pow(2**2047 + 1, 65537, 2**2048 - 1)}


def point_result(point):
    return {"result": point is None, "a": point[0] if point else 0, "b": point[1] if point else 0}


def curves(rng):
    nist = [Curve.from_inputs(kernel_inputs(find_kernel(f"ecdsa-p{bits}"))) for bits in (192, 224)]
    # On the smallest, every special case of the group law comes up inside a multiplication.
    for curve in [*nist, Curve(2**127 - 1, 5, 7), Curve(2**130 - 5, 0, 3), Curve(43, 0, 7), Curve(97, 2, 4)]:
        yield "curve", (curve.a, curve.b, curve.p), {}
        points = []
        while len(points) < 4:
            x = rng.randrange(curve.p)
            point = curve.lift(x)
            yield "has_x", (x,), {"result": point is not None}
            if point and point[1]:
                yield "decompress", (x, 0), {"result": 1, "b": point[1]}
                yield "decompress", (x, 1), {"result": 1, "b": curve.p - point[1]}
                points.append(point)
        one = points[0]
        yield "on_curve", (*one, one[0], 0), {"result": 1}
        yield "point_negate", (*one, *one), point_result(curve.negate(one))
        for other in [*points, curve.negate(one)]:
            both = (*one, *other)
            k1, k2 = awkward(rng, 7), awkward(rng, 7)
            yield "point_add", both, point_result(curve.add(one, other))
            yield "point_sub", both, point_result(curve.add(one, curve.negate(other)))
            yield "projective_add", both, point_result(curve.multiply(2, curve.add(one, other)))
            yield "projective_equal", both, {"result": curve.multiply(2, one) == curve.multiply(2, other)}
            total = curve.add(curve.multiply(k1, one), curve.multiply(k2, other))
            yield "point_mult2", (*both, k1, k2), point_result(total)
        for k in [0, 1, 2, -3, 2**50 - 1, curve.order - 1, curve.order, curve.order + 2, rng.getrandbits(200)]:
            yield "point_mult", (*one, *one, k), point_result(curve.multiply(k, one))


def hashes(_):
    for name in ("sha1", "sha256", "sha384", "sha512"):
        for length in (0, 1, 55, 56, 63, 64, 111, 112, 127, 128, 300):
            message = bytes(index % 256 for index in range(length))
            yield name, (0, length), {"a": int.from_bytes(hashlib.new(name, message).digest())}


@functools.cache
def cases_of(family):
    return list(family(random.Random(family.__name__)))


@pytest.mark.parametrize("family", [arithmetic, division, number_theory, modular, curves, hashes])
def test_calls_agree_with_python(calculator, family):
    cases = cases_of(family)
    for (name, operands, expected), answer in zip(cases, answers(calculator, cases), strict=True):
        assert {key: answer[key] for key in expected} == expected, f"{name}{operands}"


def test_square_roots_are_found_exactly_where_they_exist(calculator):
    rng = random.Random(1)
    cases = [("sqroot", (rng.randrange(1, prime), prime), {}) for prime in PRIMES for _ in range(6)]
    for (_, (x, prime), _), answer in zip(cases, answers(calculator, cases), strict=True):
        assert answer["result"] == (jacobi(x, prime) == 1), (x, prime)
        assert not answer["result"] or answer["a"] ** 2 % prime == x


@pytest.mark.parametrize("library", ["builtin", "miracl"])
@pytest.mark.parametrize(("name", "operands", "error"), [("divide", (1, 0), 2), ("square", (2**2000,), 3)])
def test_a_library_error_fails_the_kernel(library, name, operands, error):
    kernel = ArmKernel(find_kernel("calculator", [KERNEL_PROGRAMS]), library=library)
    result = kernel.attempt(message=script([(name, operands, {})]))
    assert result.returncode == 1
    assert f"library reported error {error:02}" in result.stderr
