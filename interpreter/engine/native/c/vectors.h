// Sums of a network's rows, which stay in registers meanwhile. Loops take three times as long over them.
// Floats are added in one order however wide the processor's vectors are, so that all computers train alike.

#define LANES 64
typedef unsigned WholeLanes __attribute__((ext_vector_type(LANES), aligned(4)));
typedef Single SingleLanes __attribute__((ext_vector_type(LANES), aligned(4)));
typedef Single Eight __attribute__((ext_vector_type(8), aligned(4)));
_Static_assert(WIDTH % LANES == 0, "a row is a whole number of vectors");

// With bounds checks, both of its ends are looked at.
#define ROW(type, array, start) (*(type *)((void)AT(array, (start) + sizeof(type) / 4 - 1), &AT(array, start)))

static void network_forward_sum_rows(Cells RESTRICT buffer, Int sums, Cells RESTRICT networks, Int weights, Int end) {
    for (Int lane = 0; lane < WIDTH; lane += LANES) {
        WholeLanes total = ROW(WholeLanes, buffer, sums + lane);
        for (Int at = BUFFER_INPUTS; at < end; at += 2) {
            Int row = AT(buffer, at);
            if (row >= 0) total += ROW(WholeLanes, networks, weights + row * WIDTH + lane) * (unsigned)AT(buffer, at + 1);
        }
        ROW(WholeLanes, buffer, sums + lane) = total;
    }
}

INLINED void learning_ppo_add_row(Singles target, Int into, Singles source, Int row, Single times) {
    for (Int lane = 0; lane < WIDTH; lane += LANES)
        ROW(SingleLanes, target, into + lane) += ROW(SingleLanes, source, row + lane) * times;
}

static void learning_ppo_sum_rows(Singles sums, Int into, Singles weights, Cells samples, Int first, Int end) {
    for (Int lane = 0; lane < WIDTH; lane += LANES) {
        SingleLanes total = ROW(SingleLanes, sums, into + lane);
        for (Int pair = first; pair < end; pair += 2) {
            Int row = AT(samples, pair);
            if (row > 0) total += ROW(SingleLanes, weights, row * WIDTH + lane) * ((Single)AT(samples, pair + 1) / ONE);
        }
        ROW(SingleLanes, sums, into + lane) = total;
    }
}

INLINED Single learning_ppo_dot(Singles left, Int row, Singles right, Int other, Int length) {
#define PRODUCT(at) (ROW(Eight, left, row + (at)) * ROW(Eight, right, other + (at)))
    Eight total = (PRODUCT(0) + PRODUCT(8)) + (PRODUCT(16) + PRODUCT(24));
    for (Int i = 32; i < length; i += 32) total += (PRODUCT(i) + PRODUCT(i + 8)) + (PRODUCT(i + 16) + PRODUCT(i + 24));
    __auto_type four = total.lo + total.hi;
    __auto_type two = four.lo + four.hi;
    return two.x + two.y;
}
