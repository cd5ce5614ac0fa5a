/* The current prime curve, and single points on it. */
#include <stdlib.h>

#include "jacobian.h"

void ecurve_init(big a, big b, big p, int coordinates) {
    if (coordinates != MR_PROJECTIVE && coordinates != MR_BEST) {
        mr_berror(MR_ERR_NOT_SUPPORTED);
    }
    prepare_monty(p);
    mirkill(prime_curve.a);
    mirkill(prime_curve.b);
    prime_curve.a = mirvar(0);
    prime_curve.b = mirvar(0);
    incr(a, 3, prime_curve.a);
    prime_curve.a_is_minus_3 = size(prime_curve.a) == 0 || mr_compare(prime_curve.a, p) == 0;
    nres(a, prime_curve.a);
    nres(b, prime_curve.b);
}

epoint *epoint_init(void) {
    struct {
        epoint point;
        struct bigtype coordinates[3];
        word words[];
    } *block = library_allocate(sizeof *block + 3 * (size_t)mr_mip->nib * sizeof(word));
    big coordinates = block->coordinates;
    for (int i = 0; i < 3; i++) {
        coordinates[i].w = block->words + i * mr_mip->nib;
    }
    block->point = (epoint){MR_EPOINT_INFINITY, coordinates, coordinates + 1, coordinates + 2};
    return &block->point;
}

void epoint_free(epoint *point) { free(point); }

BOOL point_at_infinity(epoint *point) { return point->marker == MR_EPOINT_INFINITY; }

void epoint_copy(epoint *from, epoint *to) {
    to->marker = from->marker;
    copy(from->X, to->X);
    copy(from->Y, to->Y);
    copy(from->Z, to->Z);
}

/* result = x^3 + ax + b, in an array other than x. */
static void right_side(word *result, const word *x) {
    residue_multiply(result, x, x);
    residue_add(result, result, prime_curve.a->w);
    residue_multiply(result, result, x);
    residue_add(result, result, prime_curve.b->w);
}

BOOL epoint_x(big x) {
    if (!monty_is_ready()) {
        return FALSE;
    }
    TEMPORARY_BIG(square);
    RESIDUE(residue);
    residue_from_big(residue, x);
    right_side(square->w, residue);
    residue_written(square);
    return jack(square, monty.modulus) >= 0;
}

static int lowest_bit(const word *residue) {
    TEMPORARY_BIG(plain);
    residue_to_big(plain, residue);
    return mr_testbit(plain, 0);
}

BOOL epoint_set(big x, big y, int low_bit, epoint *point) {
    point->marker = MR_EPOINT_INFINITY;
    if (x == NULL || y == NULL) {
        return TRUE;
    }
    if (!monty_is_ready()) {
        return FALSE;
    }
    struct point view = point_view(point);
    RESIDUE(square);
    residue_from_big(view.x, x);
    right_side(square, view.x);
    bool is_on_curve;
    if (x == y) {
        is_on_curve = residue_root(view.y, square);
        if (lowest_bit(view.y) != low_bit) {
            residue_negate(view.y, view.y);
        }
    } else {
        residue_from_big(view.y, y);
        residue_multiply(view.z, view.y, view.y);
        is_on_curve = residue_equals(view.z, square);
    }
    view.marker = is_on_curve ? MR_EPOINT_NORMALIZED : MR_EPOINT_INFINITY;
    point_store(point, &view);
    return is_on_curve;
}

BOOL epoint_norm(epoint *point) {
    if (!monty_is_ready()) {
        return FALSE;
    }
    struct point view = point_view(point);
    bool done = points_normalise(&view, 1);
    point_store(point, &view);
    return done;
}

int epoint_get(epoint *point, big x, big y) {
    if (point_at_infinity(point) || !epoint_norm(point)) {
        zero(x);
        zero(y);
        return 0;
    }
    redc(point->Y, y);
    int low_bit = mr_testbit(y, 0);
    redc(point->X, x);
    return low_bit;
}

BOOL epoint_comp(epoint *first, epoint *second) {
    if (point_at_infinity(first) || point_at_infinity(second)) {
        return first->marker == second->marker;
    }
    return epoint_norm(first) && epoint_norm(second) && mr_compare(first->X, second->X) == 0 &&
           mr_compare(first->Y, second->Y) == 0;
}

void epoint_negate(epoint *point) {
    if (!point_at_infinity(point)) {
        nres_negate(point->Y, point->Y);
    }
}

void ecurve_double(epoint *point) {
    if (monty_is_ready()) {
        struct point view = point_view(point);
        point_double(&view);
        point_store(point, &view);
    }
}

static int add_or_subtract(epoint *point, epoint *total, bool negated) {
    if (!monty_is_ready()) {
        return MR_OVER;
    }
    struct point term = point_view(point), sum = point_view(total);
    int kind = MR_DOUBLE;
    if (point != total) {
        kind = point_add(&sum, &term, negated);
    } else if (negated) {
        sum.marker = MR_EPOINT_INFINITY;
    } else {
        point_double(&sum);
    }
    point_store(total, &sum);
    bool has_cancelled = point == total || (kind == MR_ADD && !point_at_infinity(point));
    return has_cancelled && point_at_infinity(total) ? MR_OVER : kind;
}

int ecurve_add(epoint *point, epoint *total) { return add_or_subtract(point, total, false); }

int ecurve_sub(epoint *point, epoint *total) { return add_or_subtract(point, total, true); }
