#include "study/experiment/programs.h"

#include <pthread.h>

struct slot {
    struct prepared prepared; /* first, so that one leads to the other */
    struct arena *arena;      /* a root of its own, which holds the slot */
    struct programs *programs;
    struct slot *next;
    uint32_t scenario, users;
    bool is_ready;
};

struct programs {
    const struct experiment *experiment;
    rube_diagnostics *sources;
    pthread_mutex_t lock; /* of the list, and of each slot's last three members */
    pthread_cond_t readied;
    struct slot *slots;
};

static void dispose(void *object)
{
    struct programs *programs = object;
    for (struct slot *slot = programs->slots, *next; slot; slot = next) {
        next = slot->next;
        arena_free(slot->arena);
    }
    pthread_cond_destroy(&programs->readied);
    pthread_mutex_destroy(&programs->lock);
}

struct programs *programs_new(struct arena *arena, const struct experiment *experiment,
                              const rube_diagnostics *sources)
{
    struct programs *programs = arena_make(arena, struct programs);
    *programs = (struct programs){experiment, diag_aside(arena), PTHREAD_MUTEX_INITIALIZER,
                                  PTHREAD_COND_INITIALIZER, NULL};
    diag_borrow_sources(programs->sources, sources, arena);
    return arena_defer(arena, dispose, programs);
}

rube_diagnostics *programs_diagnostics(const struct programs *programs, struct arena *arena)
{
    rube_diagnostics *diag = diag_aside(arena);
    diag_borrow_sources(diag, programs->sources, arena);
    return diag;
}

static void compile(void *context)
{
    struct slot *slot = context;
    const struct experiment *experiment = slot->programs->experiment;
    struct prepared *prepared = &slot->prepared;
    struct arena *scratch = arena_child(slot->arena);
    struct variant variant = scenario_variant(scratch, experiment, slot->scenario);
    vec_each (const struct feed, feed, &experiment->request.feeds)
        inputs_find_ports(scratch, feed->path, feed->bytes, &variant.steered);
    struct build *build =
        compile_model(slot->arena, scratch, experiment->model, &variant, prepared->diag);
    prepared->program = link_model(build, &variant);
    arena_free(scratch);
    vec_each (const struct feed, feed, &experiment->request.feeds)
        if (prepared->program)
            inputs_parse(slot->arena, prepared->program, feed->path, feed->bytes, &prepared->inputs,
                         prepared->diag);
}

static void allocate_slot(void *context)
{
    struct slot *wanted = context;
    wanted->prepared.diag = programs_diagnostics(wanted->programs, wanted->arena);
    wanted->programs->slots = arena_copy(wanted->arena, wanted, 1, sizeof *wanted);
}

static struct slot *add_slot(struct programs *programs, uint32_t scenario)
{
    struct slot wanted = {
        .arena = arena_new(), .programs = programs, .next = programs->slots, .scenario = scenario};
    if (wanted.arena && arena_protect(wanted.arena, allocate_slot, &wanted))
        return programs->slots;
    arena_free(wanted.arena);
    return NULL;
}

const struct prepared *programs_take(struct programs *programs, uint32_t scenario)
{
    pthread_mutex_lock(&programs->lock);
    struct slot *slot = programs->slots;
    while (slot && slot->scenario != scenario)
        slot = slot->next;
    slot = slot ? slot : add_slot(programs, scenario);
    if (slot && slot->users++ == 0) {
        pthread_mutex_unlock(&programs->lock);
        if (!diag_protect(slot->prepared.diag, slot->arena, compile, slot))
            slot->prepared.program = NULL;
        pthread_mutex_lock(&programs->lock);
        slot->is_ready = true;
        pthread_cond_broadcast(&programs->readied);
    }
    while (slot && !slot->is_ready)
        pthread_cond_wait(&programs->readied, &programs->lock);
    pthread_mutex_unlock(&programs->lock);
    return slot ? &slot->prepared : NULL;
}

void programs_give_back(struct programs *programs, const struct prepared *prepared)
{
    struct slot *slot = (struct slot *)prepared, **link = &programs->slots;
    if (!slot)
        return;
    pthread_mutex_lock(&programs->lock);
    bool is_last = --slot->users == 0;
    while (*link != slot)
        link = &(*link)->next;
    if (is_last)
        *link = slot->next;
    pthread_mutex_unlock(&programs->lock);
    if (is_last)
        arena_free(slot->arena);
}
