#include "ext/fmu/binary.h"

#include "base/text.h"
#include "ext/fmu/archive.h"
#include "ext/fmu/folder.h"
#include "fmi/fmi.h"

#include <dlfcn.h>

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
    struct arena *arena;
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

static const char *unpack(struct binary *binary, struct bytes bytes, const char *needed)
{
    struct archive *archive;
    const char *fault = archive_open(binary->arena, bytes, &archive);
    if (!fault && !archive_has(archive, needed))
        fault = arena_format(binary->arena, "it has no '%s'", needed);
    fault = fault ? fault : folder_make(binary->arena, &binary->folder);
    return fault ? fault : archive_unpack(archive, binary->folder);
}

static void load(void *context)
{
    struct loading *loading = context;
    const struct package *package = loading->package;
    struct arena *arena = loading->arena;
    struct binary *binary = loading->binary = arena_make(arena, struct binary);
    const char *path = binary_path(arena, package->version, package->identifier);
    *binary = (struct binary){arena, .users = 1};
    if ((binary->fault = unpack(binary, package->bytes, path)))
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

static struct binary *binary_new(const struct package *package)
{
    struct loading loading = {package, .arena = arena_new()};
    if (loading.arena && arena_protect(loading.arena, load, &loading))
        return loading.binary;
    arena_free(loading.arena);
    return NULL;
}

/* ---- Sharing -------------------------------------------------------------------------------- */

struct binary *binary_take(struct package *package)
{
    if (package->is_single)
        return binary_new(package);
    pthread_mutex_lock(&package->lock);
    struct binary *binary = package->shared =
        package->shared ? package->shared : binary_new(package);
    if (binary)
        binary->users++;
    pthread_mutex_unlock(&package->lock);
    return binary;
}

void binary_give_back(void *object)
{
    struct binary *binary = object;
    if (--binary->users == 0)
        arena_free(binary->arena);
}

static void release_package(void *object)
{
    struct package *package = object;
    if (package->shared)
        binary_give_back(package->shared);
    pthread_mutex_destroy(&package->lock);
}

void package_prepare(struct arena *arena, struct package *package)
{
    pthread_mutex_init(&package->lock, NULL);
    arena_defer(arena, release_package, package);
}
