/* Saving and restoring the state of an instance. A snapshot keeps its simulation alive, so it can
 * be restored even after a reset. Its bytes hold pointers, and so are of no use to another
 * instance. */
#include "fmi/runtime/instance.h"

#include "base/store.h"

#include <stdlib.h>

struct snapshot {
    const struct instance *owner;
    struct state state;
    struct store_image *image; /* NULL if there is no simulation */
    struct slot slots[];
};

static size_t size_of_slots(const struct instance *instance)
{
    return instance->fmu.variables.reference_count * sizeof(struct slot);
}

static struct snapshot *take_snapshot(const struct instance *instance)
{
    struct simulation *simulation = instance->state.simulation;
    struct snapshot *snapshot = malloc(sizeof *snapshot + size_of_slots(instance));
    struct store_image *image = simulation ? store_save(simulation->store) : NULL;
    if (!snapshot || (simulation && !image)) {
        free(snapshot);
        free(image);
        return NULL;
    }
    *snapshot = (struct snapshot){instance, instance->state, image};
    memcpy(snapshot->slots, instance->slots, size_of_slots(instance));
    simulation_hold(simulation);
    return snapshot;
}

enum fmi_status instance_save(struct instance *instance, const char *call, void **snapshot)
{
    if (!instance_allows(instance, call, ANY_PHASE))
        return FMI_ERROR;
    if (!snapshot)
        return status_of(instance_refuse(instance, "there is nowhere to put the state"));
    struct snapshot *fresh = take_snapshot(instance);
    if (!fresh)
        return status_of(instance_refuse(instance, "out of memory"));
    snapshot_free(snapshot);
    *snapshot = fresh;
    return FMI_OK;
}

enum fmi_status instance_restore(struct instance *instance, const char *call, const void *snapshot)
{
    const struct snapshot *saved = snapshot;
    if (!instance_allows(instance, call, ANY_PHASE))
        return FMI_ERROR;
    if (!saved || saved->owner != instance)
        return status_of(instance_refuse(instance, "that is no state of this instance"));
    simulation_hold(saved->state.simulation);
    instance_drop_simulation(instance);
    instance->state = saved->state;
    memcpy(instance->slots, saved->slots, size_of_slots(instance));
    if (saved->image)
        store_restore(saved->state.simulation->store, saved->image);
    return FMI_OK;
}

enum fmi_status snapshot_free(void **snapshot)
{
    struct snapshot *saved = snapshot ? *snapshot : NULL;
    if (saved) {
        simulation_let_go(saved->state.simulation);
        free(saved->image);
        free(saved);
        *snapshot = NULL;
    }
    return FMI_OK;
}
