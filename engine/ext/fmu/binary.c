#include "ext/fmu/binary.h"

#include "base/text.h"
#include "ext/fmu/archive.h"
#include "fmi/fmi.h"
#include "native/folder.h"

#include <dlfcn.h>
#include <pthread.h>

struct depot {
    struct arena *arena;    /* a root of its own */
    _Atomic unsigned users; /* the package, and each binary that is out */
    pthread_mutex_t lock;   /* of the arena, and all below */
    const char *folder;     /* or NULL */
    unsigned copies;        /* so far */
    struct binary *idle;
};

const char *binary_path(struct arena *arena, int version, const char *identifier)
{
    return arena_format(arena, "binaries/%s/%s.so", version == 2 ? FMI2_PLATFORM : FMI3_PLATFORM,
                        identifier);
}

const char *fmu_call_name(int version, enum fmu_call call)
{
    static const char *const names[FMU_CALL_COUNT][2] = {
        [CALL_INSTANTIATE] = {"Instantiate", "InstantiateCoSimulation"},
        [CALL_SET_LOGGING] = {"SetDebugLogging", "SetDebugLogging"},
        [CALL_SET_UP] = {"SetupExperiment", NULL},
        [CALL_ENTER_INITIALISATION] = {"EnterInitializationMode", "EnterInitializationMode"},
        [CALL_EXIT_INITIALISATION] = {"ExitInitializationMode", "ExitInitializationMode"},
        [CALL_STEP] = {"DoStep", "DoStep"},
        [CALL_ASK] = {"GetBooleanStatus", NULL},
        [CALL_TERMINATE] = {"Terminate", "Terminate"},
        [CALL_FREE] = {"FreeInstance", "FreeInstance"},
    };
    return names[call][version - 2];
}

/* ---- Loading -------------------------------------------------------------------------------- */

struct loading {
    const struct package *package;
    struct arena *arena; /* the binary's */
    struct binary *binary;
    void *library;
};

static fmu_function *find(const struct loading *loading, const char *verb, const char *noun)
{
    const char *name =
        arena_format(loading->arena, "fmi%d%s%s", loading->package->version, verb, noun);
    return (fmu_function *)dlsym(loading->library, name);
}

static const char *find_functions(const struct loading *loading)
{
    struct binary *binary = loading->binary;
    int version = loading->package->version;
    for (enum fmu_call call = 0; call < FMU_CALL_COUNT; call++) {
        const char *name = fmu_call_name(version, call);
        binary->calls[call] = name ? find(loading, name, "") : NULL;
        if (name && !binary->calls[call] && call != CALL_ASK && call != CALL_SET_LOGGING)
            return arena_format(binary->arena, "its binary has no function fmi%d%s", version, name);
    }
    for (size_t i = 0; i < FMU_TYPE_COUNT; i++) {
        binary->get[i] = find(loading, "Get", fmu_types[i].name);
        binary->set[i] = find(loading, "Set", fmu_types[i].name);
    }
    return NULL;
}

static void close_library(void *library)
{
    dlclose(library);
}

static void remove_copy(void *folder)
{
    folder_remove(folder);
}

static const char *unpack(struct binary *binary, struct arena *scratch, struct bytes bytes,
                          const char *needed)
{
    struct depot *depot = binary->depot;
    struct archive *archive;
    const char *fault = archive_open(scratch, bytes, &archive);
    if (!fault && !archive_has(archive, needed))
        fault = arena_format(scratch, "it has no '%s'", needed);
    if (fault || (!depot->folder && (fault = folder_make(depot->arena, NULL, &depot->folder))))
        return fault;
    binary->folder =
        arena_defer(binary->arena, remove_copy,
                    arena_format(binary->arena, "%s/%u", depot->folder, ++depot->copies));
    return archive_unpack(archive, binary->folder);
}

static void load(void *context)
{
    struct loading *loading = context;
    const struct package *package = loading->package;
    struct arena *arena = loading->arena = arena_child(package->depot->arena);
    struct arena *scratch = arena_child(arena);
    struct binary *binary = loading->binary = arena_make(arena, struct binary);
    const char *path = binary_path(arena, package->version, package->identifier);
    *binary = (struct binary){arena, package->depot, .is_spent = package->is_single};
    binary->fault = arena_strdup(arena, unpack(binary, scratch, package->bytes, path));
    arena_free(scratch);
    if (binary->fault)
        return;
    loading->library =
        dlopen(arena_format(arena, "%s/%s", binary->folder, path), RTLD_NOW | RTLD_LOCAL);
    if (!loading->library) {
        binary->fault = arena_strdup(arena, dlerror());
        return;
    }
    arena_defer(arena, close_library, loading->library);
    binary->fault = find_functions(loading);
}

/* ---- Lending -------------------------------------------------------------------------------- */

struct binary *binary_take(struct package *package)
{
    struct depot *depot = package->depot;
    struct loading loading = {.package = package};
    pthread_mutex_lock(&depot->lock);
    struct binary *binary = depot->idle;
    if (binary)
        depot->idle = binary->next;
    else if (arena_protect(depot->arena, load, &loading))
        binary = loading.binary;
    depot->users += binary != NULL;
    pthread_mutex_unlock(&depot->lock);
    return binary;
}

static void leave_depot(void *object)
{
    struct depot *depot = object;
    if (--depot->users > 0)
        return;
    pthread_mutex_destroy(&depot->lock);
    arena_free(depot->arena);
}

void binary_give_back(void *object)
{
    struct binary *binary = object;
    struct depot *depot = binary->depot;
    pthread_mutex_lock(&depot->lock);
    if (binary->is_spent || binary->fault) {
        arena_free(binary->arena);
    } else {
        binary->next = depot->idle;
        depot->idle = binary;
    }
    pthread_mutex_unlock(&depot->lock);
    leave_depot(depot);
}

void package_prepare(struct arena *arena, struct package *package)
{
    struct arena *root = arena_new();
    struct depot *depot = root ? arena_lend(root, sizeof *depot) : NULL;
    if (depot)
        *depot = (struct depot){root, .users = 1, .lock = PTHREAD_MUTEX_INITIALIZER};
    else
        arena_free(root);
    package->depot = arena_defer(arena, leave_depot, depot);
}
