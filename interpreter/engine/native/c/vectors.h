// Sums of a network's rows, which stay in registers meanwhile. Loops take three times as long over them.
// Floats are added in one order however wide the processor's vectors are, so that all computers train alike.

#define LANES 64
typedef Single SingleLanes __attribute__((ext_vector_type(LANES), aligned(4)));
typedef Single Eight __attribute__((ext_vector_type(8), aligned(4)));
_Static_assert(WIDTH % LANES == 0, "a row is a whole number of vectors");

// With bounds checks, both of its ends are looked at.
#define ROW(type, array, start) (*(type *)((void)AT(array, (start) + sizeof(type) / 4 - 1), &AT(array, start)))

// The products of each cell's low or high 16 bits with an amount. x86 has a quick way, if that too fits in 16 bits.
#define LOW(cells, amount) ((WholeLanes)((SignedLanes)((cells) << 16) >> 16) * (unsigned)(amount))
#define HIGH(cells, amount) ((WholeLanes)((SignedLanes)(cells) >> 16) * (unsigned)(amount))
#ifdef __AVX2__
#define PART 8
#define PAIR_PRODUCTS __builtin_ia32_pmaddwd256
#else
#define PART 4
#ifdef __x86_64__
#define PAIR_PRODUCTS __builtin_ia32_pmaddwd128
#endif
#endif
typedef unsigned WholeLanes __attribute__((ext_vector_type(PART), aligned(4)));
typedef int SignedLanes __attribute__((ext_vector_type(PART)));
typedef short ShortLanes __attribute__((ext_vector_type(2 * PART)));
#define HALF (WIDTH / 2)
#define EACH_PART _Pragma("clang loop unroll(full)") for (int part = 0; part < HALF / PART; part++)

static void network_forward_sum_rows(Cells RESTRICT buffer, Int sums, Cells RESTRICT networks, Int weights, Int end) {
    WholeLanes low[HALF / PART] = {}, high[HALF / PART] = {};
    for (Int at = BUFFER_INPUTS; at < end; at += 2) {
        Int row = AT(buffer, at), start = weights + (row + BIAS_ROWS) * HALF;
        int amount = AT(buffer, at + 1);
        if (row < 0) continue;
#define CELLS ROW(WholeLanes, networks, start + part * PART)
#ifdef PAIR_PRODUCTS
        if (__builtin_expect(amount == (short)amount, 1)) {
            WholeLanes first = amount & 0xFFFF, second = first << 16;
            EACH_PART {
                low[part] += (WholeLanes)PAIR_PRODUCTS((ShortLanes)CELLS, (ShortLanes)first);
                high[part] += (WholeLanes)PAIR_PRODUCTS((ShortLanes)CELLS, (ShortLanes)second);
            }
            continue;
        }
#endif
        EACH_PART low[part] += LOW(CELLS, amount), high[part] += HIGH(CELLS, amount);
    }
    EACH_PART {
        ROW(WholeLanes, buffer, sums + part * PART) += low[part];
        ROW(WholeLanes, buffer, sums + HALF + part * PART) += high[part];
    }
}

INLINED void learning_rows_add_row(Singles target, Int into, Singles source, Int row, Single times) {
    for (Int lane = 0; lane < WIDTH; lane += LANES)
        ROW(SingleLanes, target, into + lane) += ROW(SingleLanes, source, row + lane) * times;
}

static void learning_rows_sum_rows(Singles sums, Int into, Singles weights, Cells samples, Int first, Int end) {
    for (Int lane = 0; lane < WIDTH; lane += LANES) {
        SingleLanes total = ROW(SingleLanes, sums, into + lane);
        for (Int pair = first; pair < end; pair += 2) {
            Int row = AT(samples, pair);
            if (row > 0) total += ROW(SingleLanes, weights, row * WIDTH + lane) * ((Single)AT(samples, pair + 1) / ONE);
        }
        ROW(SingleLanes, sums, into + lane) = total;
    }
}

static void learning_rows_sum_units(Singles work, Int into, Int row, Singles weights, Cells units, Int count) {
    for (Int lane = 0; lane < WIDTH; lane += LANES) {
        SingleLanes total = ROW(SingleLanes, work, into + lane);
        for (Int index = 0; index < count; index++) {
            Int unit = AT(units, index);
            total += ROW(SingleLanes, weights, (SECOND_LAYER + unit) * WIDTH + lane) * AT(work, row + unit);
        }
        ROW(SingleLanes, work, into + lane) = total;
    }
}

static void learning_rows_spread(Singles gradient, Singles uses, Singles slopes, Int row, Cells samples, Int first, Int end) {
    for (Int lane = 0; lane < WIDTH; lane += LANES) {
        SingleLanes own = ROW(SingleLanes, slopes, row + lane);
        for (Int pair = first; pair < end; pair += 2) {
            Int input = AT(samples, pair);
            if (input <= 0) continue;
            ROW(SingleLanes, gradient, input * WIDTH + lane) += own * ((Single)AT(samples, pair + 1) / ONE);
            AT(uses, input) = 1;
        }
    }
}

INLINED Single learning_rows_dot(Singles left, Int row, Singles right, Int other, Int length) {
#define PRODUCT(at) (ROW(Eight, left, row + (at)) * ROW(Eight, right, other + (at)))
    Eight total = (PRODUCT(0) + PRODUCT(8)) + (PRODUCT(16) + PRODUCT(24));
    for (Int i = 32; i < length; i += 32) total += (PRODUCT(i) + PRODUCT(i + 8)) + (PRODUCT(i + 16) + PRODUCT(i + 24));
    __auto_type four = total.lo + total.hi;
    __auto_type two = four.lo + four.hi;
    return two.x + two.y;
}
