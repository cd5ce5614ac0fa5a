"""The schemes again, in plain Python from their definitions, sharing no code with the kernels or generators."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Curve:
    """y^2 = x^3 + ax + b modulo p. A point is (x, y), or None at infinity."""

    p: int
    a: int
    b: int
    base: tuple = None
    order: int = 0

    @classmethod
    def from_inputs(cls, inputs):
        p, a, b, x, y, order = (int.from_bytes(inputs[f"curve_{name}"]) for name in ("p", "a", "b", "gx", "gy", "n"))
        return cls(p, a, b, (x, y), order)

    @property
    def field_bytes(self):
        return (self.p.bit_length() + 7) // 8

    def right_side(self, x):
        return (x**3 + self.a * x + self.b) % self.p

    def lift(self, x):
        """The point with this x and an even y, or None."""
        y = square_root(self.right_side(x), self.p)
        return None if y is None else (x, self.p - y if y % 2 else y)

    def negate(self, point):
        return point and (point[0], -point[1] % self.p)

    def add(self, one, other):
        if not (one and other):
            return one or other
        if one == self.negate(other):
            return None
        if one == other:
            slope = (3 * one[0] ** 2 + self.a) * pow(2 * one[1], -1, self.p)
        else:
            slope = (other[1] - one[1]) * pow(other[0] - one[0], -1, self.p)
        x = (slope**2 - one[0] - other[0]) % self.p
        return x, (slope * (one[0] - x) - one[1]) % self.p

    def multiply(self, k, point):
        total, point, k = None, self.negate(point) if k < 0 else point, abs(k)
        while k:
            total = self.add(total, point) if k % 2 else total
            point, k = self.add(point, point), k // 2
        return total

    def encode(self, point):
        return b"".join(coordinate.to_bytes(self.field_bytes) for coordinate in point)

    def decode(self, data):
        return int.from_bytes(data[: self.field_bytes]), int.from_bytes(data[self.field_bytes :])


def square_root(n, p):
    """By Cipolla's method; None if there is none."""
    if pow(n, p // 2, p) != 1:
        return None if n % p else 0
    t = next(t for t in range(p) if pow(t * t - n, p // 2, p) == p - 1)
    x, y = 1, 0
    for bit in f"{(p + 1) // 2:b}":
        x, y = (x * x + y * y * (t * t - n)) % p, 2 * x * y % p
        if bit == "1":
            x, y = (x * t + y * (t * t - n)) % p, (x + y * t) % p
    return x


def jacobi(x, n):
    x, sign = x % n, 1
    while x:
        if x % 2 == 0:
            x, sign = x // 2, -sign if n % 8 in (3, 5) else sign
        else:
            x, n, sign = n % x, x, -sign if x % 4 == n % 4 == 3 else sign
    return sign if n == 1 else 0


def elgamal_encrypt(curve, public_key, chunk, k):
    first_x = int.from_bytes(chunk.ljust(curve.field_bytes - 2, b"\0")) * 256
    message = next(filter(None, map(curve.lift, range(first_x, first_x + 256))))
    return curve.encode(curve.multiply(k, curve.base)) + curve.encode(curve.add(message, curve.multiply(k, public_key)))


def elgamal_decrypt(curve, private_key, ciphertext):
    first, second = curve.decode(ciphertext[: 2 * curve.field_bytes]), curve.decode(ciphertext[2 * curve.field_bytes :])
    x, _ = curve.add(second, curve.multiply(-private_key, first))
    return (x // 256).to_bytes(curve.field_bytes - 2)


class Mqq:
    """The secret composition T(P'(Sx)), evaluated bit by bit."""

    def __init__(self, bits):
        self.bytes = bits // 8
        self.state = bits
        self.a1, self.a2, self.b = (self._matrix(8) for _ in range(3))
        self.c = self._byte()
        self.g = {(r, j): self._byte() & (0xFF << (r + 1)) for r in range(7) for j in range(r + 1, 8)}
        self.s, self.t = self._matrix(bits), self._matrix(bits)

    def _byte(self):
        self.state = (self.state * 1664525 + 1013904223) & 0xFFFFFFFF
        return self.state >> 24

    def _matrix(self, size):
        rows = [sum(self._byte() << shift for shift in range(0, size, 8)) for _ in range(size)]
        basis = []
        for row in rows:
            for vector in basis:
                row = min(row, row ^ vector)
            basis.append(row)
        return rows if all(basis) else self._matrix(size)

    @staticmethod
    def _times(matrix, x):
        return int("".join(str((row & x).bit_count() & 1) for row in reversed(matrix)), 2)

    def product(self, left, right):
        u, v = self._times(self.a1, left), self._times(self.a2, right)
        z = u ^ v
        for (r, j), mask in self.g.items():
            z ^= (u >> j & (v & mask).bit_count() & 1) << r
        return self._times(self.b, z) ^ self.c

    def encrypt(self, block):
        x = self._times(self.s, int.from_bytes(block, "little")).to_bytes(self.bytes, "little")
        pairs = [(x[j], x[j - 1]) if j % 2 else (x[j - 1], x[j]) for j in range(1, self.bytes)]
        y = bytes([x[0], *(self.product(*pair) for pair in pairs)])
        return self._times(self.t, int.from_bytes(y, "little")).to_bytes(self.bytes, "little")
