// The types and operations that translated code uses. There is no C library.

typedef _Bool Flag;
typedef long long Int;
typedef float Single;
typedef double Real;

#define INLINED static inline __attribute__((always_inline))
#define SELDOM(test) __builtin_expect(test, 0)
#define SHORT_LOOP _Pragma("clang loop vectorize(disable) interleave(disable) unroll(disable)")
#define EXPORTED_AS(name) __attribute__((export_name(name)))

#ifdef CHECKED
typedef struct { int *at; Int size; } Cells;
typedef struct { Single *at; Int size; } Singles;
typedef struct { Real *at; Int size; } Reals;
static void out_of_bounds(const char *place);
static Int checked(Int index, Int size, const char *place) {
    if (index < 0 || index >= size) out_of_bounds(place);
    return index;
}
#define QUOTED(text) #text
#define PLACE(line) __FILE__ ":" QUOTED(line) ": an index is out of bounds"
#define AT(array, index) (array).at[checked(index, (array).size, PLACE(__LINE__))]
#define ARRAY(type, start, size) (type){start, size}
#define RESTRICT
#undef INLINED
#define INLINED static
#else
typedef int *Cells;
typedef Single *Singles;
typedef Real *Reals;
#define AT(array, index) (array)[index]
#define ARRAY(type, start, size) (type)(start)
#define RESTRICT restrict
#endif

// As in Python, the first is given unless the second beats it.
#define EXTREMES(type) \
    static inline type min_##type(type a, type b) { return b < a ? b : a; } \
    static inline type max_##type(type a, type b) { return b > a ? b : a; } \
    static inline type abs_##type(type a) { return a < 0 ? -a : a; }
EXTREMES(Int) EXTREMES(Single) EXTREMES(Real)
#define MIN(type, a, b) min_##type(a, b)
#define MAX(type, a, b) max_##type(a, b)
#define ABS(type, a) abs_##type(a)
#define SQRT(type, a) __builtin_elementwise_sqrt((type)(a))

// Python rounds down, where C rounds towards 0. Dividing by 0 gives 0, and does not stop the program.
#define IS_A_POWER_OF_2(b) (__builtin_constant_p(b) && b > 0 && (b & (b - 1)) == 0)
INLINED Int floor_divide(Int a, Int b) {
    return IS_A_POWER_OF_2(b) ? a >> __builtin_ctzll(b) : b == 0 ? 0 : a / b - (a % b != 0 && (a ^ b) < 0);
}
INLINED Int floor_remainder(Int a, Int b) {
    return IS_A_POWER_OF_2(b) ? a & (b - 1) : b == 0 ? 0 : a % b + (a % b != 0 && (a ^ b) < 0 ? b : 0);
}
