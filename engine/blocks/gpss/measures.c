/* What a run of a network has come to: its statistics, and the signs of a mistake in the model. */
#include "base/number.h"
#include "blocks/gpss/data_streams.h"
#include "blocks/gpss/figures.h"

#include <math.h>

/* ---- Statistics ----------------------------------------------------------------------------- */

struct census {
    struct network *network;
    struct survey *survey;
    struct text name;
    size_t stem; /* the length of its KIND.PATH */
};

static void begin_subject(struct census *census, const char *kind, const char *subject)
{
    text_clear(&census->name);
    text_add_format(&census->name, "%s.%s%s", kind, census->network->plan->prefix, subject);
    census->stem = census->name.length;
}

/* Gives the name that has been put together a value, unless that is a string. */
static void end_measure(struct census *census, double value)
{
    if (!value_is_string(value))
        survey_add(census->survey, text_string(&census->name), value);
    census->name.length = census->stem;
}

static void add_measure(struct census *census, const char *measure, double value)
{
    text_add_format(&census->name, "%s%s", *measure ? "." : "", measure);
    end_measure(census, value);
}

static void measure_block(struct census *census, uint32_t block, const char *subject)
{
    const struct block_tally *tally = &census->network->tallies[block];
    begin_subject(census, "block", subject);
    add_measure(census, "entries", (double)tally->entries);
    add_measure(census, "current", tally->current);
    add_measure(census, "retry", block_retries(census->network, block));
}

static void measure_cell(struct census *census, const struct entity *entity, size_t cell)
{
    if (entity->class == CLASS_TABLE)
        text_add_format(&census->name, ".frequency.%zu", cell + 1);
    else
        for (size_t i = 0; i < entity->sizes.count; i++)
            text_add_format(&census->name, ".%zu", matrix_index(entity, cell, i));
    end_measure(census, entity->cells.items[cell]);
}

static void measure_entity(struct census *census, const struct section *section,
                           const struct entity *entity)
{
    begin_subject(census, section->kind, entity_name(census->network, entity));
    for (const struct entity_figure *figure = section->figures; figure->measure; figure++)
        add_measure(census, figure->measure, figure->get(census->network, entity));
    for (size_t cell = 0; cell < entity->cells.count; cell++)
        measure_cell(census, entity, cell);
}

void network_measure(struct run *run, const void *self, struct survey *survey)
{
    const struct plan *plan = self;
    struct network *network = network_in(run, plan);
    if (!network)
        return;
    struct arena *scratch = arena_child(network->arena);
    struct census census = {network, survey, {.arena = scratch}, 0};
    if (plan->is_world)
        survey_add(survey, "clock", network->clock);
    for (size_t i = 0; section_at(i); i++) {
        struct entity **entities = entities_of_class(network, scratch, section_at(i)->class);
        for (; *entities; entities++)
            measure_entity(&census, section_at(i), *entities);
    }
    for (uint32_t block = 1; block < network->blocks.count; block++) {
        measure_block(&census, block, number_exact(block).text);
        if (!plan->is_world && network->blocks.items[block]->label)
            measure_block(&census, block, network->blocks.items[block]->label);
    }
    arena_free(scratch);
}

/* ---- Warnings ------------------------------------------------------------------------------- */

static struct origin origin_of_block(const struct network *network, uint32_t block)
{
    const struct plan *plan = network->plan;
    return block && block < network->blocks.count ? network->blocks.items[block]->origin
                                                  : plan->origin;
}

static void warn_of_lapse(struct network *network, const struct lapse *lapse, const char *state,
                          const char *remedy)
{
    if (!lapse->count)
        return;
    diag_warning(network->run->machine.diag, origin_of_block(network, lapse->block),
                 "%s %s ended while %s, the first of them here with '%s'; %s",
                 number_exact((double)lapse->count).text,
                 lapse->count == 1 ? "transaction" : "transactions", state,
                 entity_name(network, network->entities.items[lapse->entity]), remedy);
}

/* Even where service just keeps up, chance leaves a backlog like the root of the arrivals. */
static bool is_beyond_chance(double waiting, double arrivals)
{
    return waiting >= 10 && waiting > 2 * sqrt(arrivals);
}

/* Steady growth ends near the maximum, at about twice the mean. */
static bool queue_only_grows(const struct network *network, const struct entity *queue)
{
    const struct level *level = &queue->level;
    double area = entity_area(network, queue);
    double full = level->now * (network->clock - network->reset_at);
    return is_beyond_chance(level->now, level->entries) && level->now >= 0.9 * level->max &&
           area > 0.25 * full && area < 0.75 * full;
}

static uint32_t block_that_enters(const struct network *network, const struct entity *queue)
{
    for (uint32_t block = 1; block < network->blocks.count; block++) {
        const struct step *step = network->blocks.items[block];
        if (step->verb == VERB_queue && network->known[step->arguments[0].cache] == queue)
            return block;
    }
    return 0;
}

static void warn_of_queue(struct network *network, const struct entity *queue)
{
    if (queue_only_grows(network, queue))
        diag_warning(network->run->machine.diag,
                     origin_of_block(network, block_that_enters(network, queue)),
                     "the queue '%s' only grows, to %s at the end, so its averages depend on the "
                     "length of the run; serve it faster than it fills",
                     entity_name(network, queue), number_exact(queue->level.now).text);
}

/* A delay chain keeps no history, but one that is still being fed has a young transaction at its
 * end. Where that is in a queue, the queue tells more. */
static void warn_of_delay_chain(struct network *network, const struct entity *entity)
{
    const struct chain *chain = &entity->delay;
    if (!is_beyond_chance(chain->count, chain->count + entity->level.entries))
        return;
    const struct transaction *last = transaction_at(network, chain->last);
    double age = network->clock - token_of(network, chain->last)->born;
    if (!last->queue && 2 * age < network->clock - network->reset_at)
        diag_warning(network->run->machine.diag, origin_of_block(network, last->next_block),
                     "the line for the %s '%s' only grows, to %u at the end; serve it faster than "
                     "it fills",
                     class_name(entity->class), entity_name(network, entity), chain->count);
}

void network_warn(struct network *network)
{
    warn_of_lapse(network, &network->ended_in_queue, "in a queue",
                  "add a DEPART, or they go on counting as waiting");
    warn_of_lapse(network, &network->ended_as_owner, "holding a facility",
                  "add a RELEASE or a RETURN");
    for (size_t place = 1; place < network->entities.count; place++) {
        const struct entity *entity = network->entities.items[place];
        if (entity->class == CLASS_QUEUE)
            warn_of_queue(network, entity);
        else if (entity->class == CLASS_FACILITY || entity->class == CLASS_STORAGE)
            warn_of_delay_chain(network, entity);
        else if (entity->class == CLASS_STREAM)
            data_warn(network, entity);
    }
    data_announce_inputs(network);
}
