// Lets Python call the entry points as built-in functions. A call through ctypes would take longer than most steps do.
//
// Python's headers are often not installed, so the little of its stable interface that is needed is declared here, and
// `runtime.py` hands over the functions. One library therefore serves every version of Python.

typedef void Object;
typedef __PTRDIFF_TYPE__ Size;
typedef struct { void *start; Object *owner; Size bytes, item_bytes; int flags[2]; void *more[5]; } Buffer;
typedef struct { const char *name; Object *(*function)(Object *, Object **, Size); int flags; const char *doc; } Method;
enum { CONTIGUOUS = 8, FAST_CALL = 0x80, MOST_ARRAYS = 32 };

static struct {
    int (*PyObject_GetBuffer)(Object *, Buffer *, int);
    void (*PyBuffer_Release)(Buffer *);
    Object *(*PyTuple_GetItem)(Object *, Size);
    Int (*PyLong_AsLongLong)(Object *);
    Real (*PyFloat_AsDouble)(Object *);
    Object *(*PyLong_FromLongLong)(Int);
    Object *(*PyFloat_FromDouble)(Real);
    Object *(*PyErr_Occurred)(void);
    int (*PyErr_BadArgument)(void);
    void *(*PyEval_SaveThread)(void);
    void (*PyEval_RestoreThread)(void *);
    void (*Py_FatalError)(const char *);
} python;

typedef struct { Flag failed; int count; Buffer buffers[MOST_ARRAYS]; } Call;

static Buffer *borrow(Call *call, Object *array, Size item_bytes) {
    static Buffer none;
    Buffer *buffer = &call->buffers[call->count];
    if (call->failed || (call->failed = python.PyObject_GetBuffer(array, buffer, CONTIGUOUS) != 0)) return &none;
    call->count++;
    if ((call->failed = buffer->item_bytes != item_bytes)) python.PyErr_BadArgument();
    return buffer;
}

static Object *member(Call *call, Object *tuple, Size index) {
    Object *found = call->failed ? 0 : python.PyTuple_GetItem(tuple, index);
    call->failed = !found;
    return found;
}

static Int whole(Call *call, Object *number) {
    Int found = call->failed ? 0 : python.PyLong_AsLongLong(number);
    call->failed |= found == -1 && python.PyErr_Occurred();
    return found;
}

static Real real(Call *call, Object *number) {
    Real found = call->failed ? 0 : python.PyFloat_AsDouble(number);
    call->failed |= found == -1 && python.PyErr_Occurred();
    return found;
}

#define METHOD(name) static Object *method_##name(Object *module, Object **given, Size count)
#define BEGIN(wanted) \
    Call call; call.failed = call.count = 0; \
    if (count != wanted) return python.PyErr_BadArgument(), (Object *)0
#define BORROW(type, array) ({ \
    Size item_bytes = sizeof(AT((type){0}, 0)); \
    Buffer *buffer = borrow(&call, array, item_bytes); \
    ARRAY(type, buffer->start, buffer->bytes / item_bytes); })
#define FINISH(type, work) \
    type result = 0; \
    if (!call.failed) { void *thread = python.PyEval_SaveThread(); result = work; python.PyEval_RestoreThread(thread); } \
    while (call.count) python.PyBuffer_Release(&call.buffers[--call.count]); \
    return call.failed ? 0 : _Generic(result, Real: python.PyFloat_FromDouble, Int: python.PyLong_FromLongLong)(result)

#define DECLARE_METHOD(name) METHOD(name);
#define LIST_METHOD(name) {#name, method_##name, FAST_CALL, 0},
METHODS(DECLARE_METHOD)
static Method methods[] = {METHODS(LIST_METHOD)};

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
int _fltused;
int DllMainCRTStartup(void *library, unsigned long reason, void *reserved) { return 1; }
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

EXPORTED void give_function(int index, void *function) { ((void **)&python)[index] = function; }
EXPORTED Method *method_at(int index) { return &methods[index]; }

// Whether the processor and the system both have all of x86-64-v3, which brings vectors of 256 bits.
EXPORTED int has_wide_vectors(void) {
#ifdef __x86_64__
    unsigned a, b, c, d;
#define HAS(leaf, word, bits) ({ __asm__("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "a"(leaf), "c"(0)); (word & (bits)) == (bits); })
    unsigned basics = 1 << 12 | 1 << 22 | 1 << 23 | 1 << 27 | 1 << 28 | 1 << 29;  // FMA, MOVBE, POPCNT, OSXSAVE, AVX, F16C
    if (!HAS(0, a, 0) || a < 7 || !HAS(1, c, basics)) return 0;
    __asm__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & 6) == 6 && HAS(7, b, 1 << 3 | 1 << 5 | 1 << 8) && HAS(0x80000001, c, 1 << 5);  // BMI1, AVX2, BMI2; LZCNT
#else
    return 0;
#endif
}

#ifdef CHECKED
static void out_of_bounds(const char *place) { python.Py_FatalError(place); }
#endif
