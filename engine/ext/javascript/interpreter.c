/* Duktape itself, set up to be bounded in time and to give the same results on every run. */
#define DUK_COMPILING_DUKTAPE
#include <duk_config.h>

#include "ext/javascript/hooks.h"

enum { STEPS_PER_CALL = 8 };

#define HEAP_OF(thread) ((thread)->heap->heap_udata)

#define DUK_USE_INTERRUPT_COUNTER
#define DUK_USE_EXEC_TIMEOUT_CHECK(heap) heap_spend(heap, DUK_HTHREAD_INTCTR_DEFAULT)
/* Calls and regular expressions ask this, and always have the thread at hand by that name. */
#define DUK_USE_NATIVE_STACK_CHECK() heap_spend(HEAP_OF(thr), STEPS_PER_CALL)

#define DUK_USE_GET_RANDOM_DOUBLE(heap) heap_draw(heap)

#undef DUK_USE_DATE_GET_NOW
#undef DUK_USE_DATE_GET_LOCAL_TZOFFSET
#undef DUK_USE_DATE_PARSE_STRING
#undef DUK_USE_DATE_FORMAT_STRING
#undef DUK_USE_GET_MONOTONIC_TIME
#define DUK_USE_DATE_GET_NOW(thread) heap_milliseconds(HEAP_OF(thread))
#define DUK_USE_DATE_GET_LOCAL_TZOFFSET(time) 0

#include <duktape.c> /* NOLINT(bugprone-suspicious-include): that is how it is configured */
