#include "blocks/petri/reach.h"

#include "blocks/petri/plan.h"
#include "expr/machine.h"

enum { MOST_BYTES = 1 << 30, MOST_MARKINGS = INT32_MAX };

/* A transition. A guard counts only if the marking alone decides it. */
struct move {
    const struct net_transition *transition;
    struct formula guard;
    const char *path;
};

/* How a marking was first reached. */
struct arrival {
    uint32_t from, move;
};

struct search {
    struct machine machine; /* its frame holds the marking in hand */
    struct arena *scratch;
    index_vec places; /* their cells */
    VEC(struct move) moves;
    struct names markings; /* as text, in order of discovery */
    VEC(struct arrival) arrivals;
    VEC(double) before; /* the tokens in the places of the move in hand */
    struct text text;
    size_t limit, bytes;
    uint32_t first_dead;
    rube_reach_summary *summary;
};

/* ---- Markings as text ----------------------------------------------------------------------- */

/* For each place with tokens: how far it is from the last such, then how many it has. Neither is
 * ever 0, so written seven bits to a byte they make a short string, which a set of names holds. */
enum { DIGIT_BITS = 7, MORE_DIGITS = 1 << DIGIT_BITS };

static void write_count(struct text *text, uint64_t count)
{
    for (; count >= MORE_DIGITS; count >>= DIGIT_BITS)
        text_add_char(text, (char)(count % MORE_DIGITS + MORE_DIGITS));
    text_add_char(text, (char)count);
}

static uint64_t read_count(const unsigned char **text)
{
    uint64_t count = 0;
    for (int shift = 0;; shift += DIGIT_BITS) {
        unsigned digit = *(*text)++;
        count |= (uint64_t)(digit % MORE_DIGITS) << shift;
        if (digit < MORE_DIGITS)
            return count;
    }
}

static const char *write_marking(struct search *search)
{
    text_clear(&search->text);
    for (size_t i = 0, passed = 0; i < search->places.count; i++) {
        double tokens = search->machine.frame[search->places.items[i]];
        if (tokens == 0)
            continue;
        write_count(&search->text, i + 1 - passed);
        write_count(&search->text, (uint64_t)fmin(tokens, 0x1p63));
        passed = i + 1;
    }
    return text_string(&search->text);
}

static void read_marking(struct search *search, uint32_t number)
{
    double *frame = search->machine.frame;
    vec_each (const uint32_t, cell, &search->places)
        frame[*cell] = 0;
    const unsigned char *text = (const unsigned char *)search->markings.list.items[number];
    for (size_t passed = 0; *text;) {
        passed += read_count(&text);
        double tokens = (double)read_count(&text);
        frame[search->places.items[passed - 1]] = tokens;
        search->summary->bound = fmax(search->summary->bound, tokens);
    }
}

/* ---- The search ----------------------------------------------------------------------------- */

static void discover(struct search *search, struct arrival arrival)
{
    const char *marking = write_marking(search);
    size_t known = search->markings.list.count;
    if (known >= search->limit || search->bytes > MOST_BYTES) {
        search->summary->complete &= names_find(&search->markings, marking) != NO_INDEX;
    } else if (names_add(&search->markings, marking) == known) {
        vec_push(search->scratch, &search->arrivals, arrival);
        search->bytes += search->text.length;
    }
}

static bool is_enabled(struct search *search, const struct move *move)
{
    struct machine *machine = &search->machine;
    return enabling_degree(move->transition, machine->frame) > 0 &&
           (move->guard.entry == NO_INDEX ? machine->frame[move->guard.cell]
                                          : machine_run(machine, move->guard.entry)) != 0;
}

static void move_tokens(struct search *search, const struct net_transition *transition)
{
    search->before.count = 0;
    vec_each (const struct bond, bond, &transition->bonds) {
        double *tokens = &search->machine.frame[bond->place->cell];
        vec_push(search->scratch, &search->before, *tokens);
        *tokens = tokens_left(bond, *tokens);
    }
}

static void put_tokens_back(struct search *search, const struct net_transition *transition)
{
    for (size_t i = 0; i < transition->bonds.count; i++)
        search->machine.frame[transition->bonds.items[i].place->cell] = search->before.items[i];
}

static void expand(struct search *search, uint32_t marking)
{
    rube_reach_summary *summary = search->summary;
    uint64_t edges_before = summary->edges;
    read_marking(search, marking);
    for (uint32_t i = 0; i < search->moves.count; i++) {
        const struct move *move = &search->moves.items[i];
        if (!is_enabled(search, move))
            continue;
        summary->edges++;
        move_tokens(search, move->transition);
        discover(search, (struct arrival){marking, i});
        put_tokens_back(search, move->transition);
    }
    if (summary->edges == edges_before && summary->dead++ == 0)
        search->first_dead = marking;
}

static void explore(void *context)
{
    struct search *search = context;
    discover(search, (struct arrival){0});
    for (uint32_t marking = 0; marking < search->markings.list.count; marking++)
        expand(search, marking);
    search->summary->markings = search->markings.list.count;
}

static void trace_deadlock(const struct search *search, struct arena *arena)
{
    const struct arrival *arrivals = search->arrivals.items;
    size_t length = 0;
    for (uint32_t at = search->first_dead; at != 0; at = arrivals[at].from)
        length++;
    const char **path = arena_array(arena, length, const char *);
    search->summary->path = path;
    search->summary->path_length = length;
    for (uint32_t at = search->first_dead; at != 0; at = arrivals[at].from)
        path[--length] = arena_strdup(arena, search->moves.items[arrivals[at].move].path);
}

/* ---- Gathering the nets --------------------------------------------------------------------- */

static struct formula guard_of(struct build *build, const struct block *block, const bool *is_place,
                               struct formula always)
{
    const struct net_transition_plan *plan = block->data;
    bool is_known = !plan->guard_reads_more;
    vec_each (const uint32_t, channel, &plan->guard_channels)
        is_known &= is_place[*channel];
    if (is_known)
        return plan->transition->guard;
    diag_warning(build->diag, item_source(block->item, "if").origin,
                 "the condition of '%s' reads more than places, so the search takes it to be true",
                 block->path);
    return always;
}

/* False if there are none. */
static bool gather(struct search *search, struct build *build, struct formula always)
{
    const struct block *end = build->blocks + build->block_count;
    bool *is_place = arena_array(build->scratch, build->program->channels.count, bool);
    bool has_net = false;
    for (const struct block *block = build->blocks; block < end; block++) {
        has_net |= block->kind == &net_kind;
        if (block->kind != &place_kind)
            continue;
        const struct place *place = block->data;
        is_place[place->channel] = true;
        build->program->code.cells.items[place->cell] = place->tokens; /* in a state too */
        vec_push(build->scratch, &search->places, place->cell);
    }
    for (const struct block *block = build->blocks; block < end; block++) {
        if (block->kind != &net_transition_kind)
            continue;
        struct move move = {((const struct net_transition_plan *)block->data)->transition,
                            guard_of(build, block, is_place, always), block->path};
        vec_push(build->scratch, &search->moves, move);
    }
    return has_net || search->places.count;
}

void reach_explore(struct build *build, size_t limit, struct arena *arena,
                   rube_reach_summary *summary)
{
    struct code *code = &build->program->code;
    struct search search = {.scratch = build->scratch,
                            .markings.arena = build->scratch,
                            .text.arena = build->scratch,
                            .limit = limit < MOST_MARKINGS ? limit : MOST_MARKINGS,
                            .summary = summary};
    if (!gather(&search, build, (struct formula){NO_INDEX, code_constant(code, true)})) {
        build_error(build, build->program->origin, "the model has no <petri> net to explore");
        return;
    }
    machine_init(&search.machine, build->scratch, code,
                 arena_copy(build->scratch, code->cells.items, code->cells.count, sizeof(double)));
    *summary = (rube_reach_summary){.complete = true};
    if (!machine_protect(&search.machine, build->diag, explore, &search))
        return;
    if (summary->dead)
        trace_deadlock(&search, arena);
    if (!summary->complete)
        diag_warning(build->diag, build->program->origin,
                     "the search stopped at its limit of %zu markings; the net has more, and may "
                     "be unbounded",
                     search.markings.list.count);
}
