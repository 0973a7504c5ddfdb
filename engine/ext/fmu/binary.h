/* The native code of an FMU, unpacked and loaded.
 *
 * Many FMUs keep global data without saying so, as OpenModelica's do with their memory. So no two
 * instances have the same copy of the code at once. A copy that is given back serves the next. */
#ifndef RUBE_EXT_FMU_BINARY_H
#define RUBE_EXT_FMU_BINARY_H

#include "base/file.h"
#include "ext/fmu/types.h"

/* Each is cast to its true type where it is called. */
typedef void fmu_function(void);

enum fmu_call {
    CALL_INSTANTIATE,
    CALL_SET_LOGGING,
    CALL_SET_UP, /* only in FMI 2 */
    CALL_ENTER_INITIALISATION,
    CALL_EXIT_INITIALISATION,
    CALL_STEP,
    CALL_ASK, /* likewise */
    CALL_TERMINATE,
    CALL_FREE,
    FMU_CALL_COUNT
};

struct binary {
    struct arena *arena;
    struct depot *depot;
    struct binary *next; /* among those that are idle */
    bool is_spent;       /* no further instance may have it */
    const char *fault;   /* why it is of no use; or NULL */
    const char *folder;
    fmu_function *calls[FMU_CALL_COUNT];
    fmu_function *get[FMU_TYPE_COUNT], *set[FMU_TYPE_COUNT]; /* NULL for those that it lacks */
};

/* An FMU's file. Nothing of it is loaded until a run needs that. */
struct package {
    struct bytes bytes;
    int version;
    const char *identifier;
    bool is_single;      /* a copy of its code serves only one instance */
    struct depot *depot; /* of those copies, for all threads */
};

/* Where in its archive an FMU has its code for this kind of machine. */
const char *binary_path(struct arena *arena, int version, const char *identifier);

/* Makes a package ready whose first four members are set. It goes with the arena. */
void package_prepare(struct arena *arena, struct package *package);

/* NULL for want of memory. Any other must be given back, even with a fault, and may outlast the
 * package. */
struct binary *binary_take(struct package *package);
/* Its argument is a binary. */
void binary_give_back(void *object);

/* The name of a function, without "fmi2" or "fmi3". */
const char *fmu_call_name(int version, enum fmu_call call);

#endif
