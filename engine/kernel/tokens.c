#include "kernel/tokens.h"

uint32_t tokens_grow(struct tokens *tokens, struct machine *machine, const struct origin *origin)
{
    if (tokens->records.count == TOKEN_PLACES)
        machine_fail(
            machine, *origin,
            "%d million tokens are alive at once; look for a source that takes no time, or "
            "a queue that only grows",
            TOKEN_PLACES / 1000000);
    do
        vec_push(machine->arena, &tokens->records, (struct token_record){0});
    while (tokens->records.count < 2);
    return (uint32_t)tokens->records.count - 1;
}

void token_end(struct tokens *tokens, uint32_t place)
{
    struct token_record *record = &tokens->records.items[place];
    for (uint32_t at = record->attributes, next; at; at = next) {
        next = tokens->attributes.items[at].next;
        tokens->attributes.items[at].next = tokens->free_attributes;
        tokens->free_attributes = at;
    }
    record->serial = 0;
    record->attributes = tokens->free_records;
    tokens->free_records = place;
}

uint32_t token_place(const struct tokens *tokens, double value)
{
    uint32_t serial = (uint32_t)value, place = (uint32_t)((value - serial) * TOKEN_PLACES);
    return serial && place < tokens->records.count && tokens->records.items[place].serial == serial
               ? place
               : 0;
}

double *token_attribute(const struct tokens *tokens, uint32_t place, uint32_t key)
{
    uint32_t at = tokens->records.items[place].attributes;
    while (at && tokens->attributes.items[at].key != key)
        at = tokens->attributes.items[at].next;
    return at ? &tokens->attributes.items[at].value : NULL;
}

static uint32_t new_attribute(struct tokens *tokens, struct arena *arena)
{
    uint32_t at = tokens->free_attributes;
    if (at) {
        tokens->free_attributes = tokens->attributes.items[at].next;
        return at;
    }
    if (tokens->attributes.count == UINT32_MAX)
        arena_exhausted(arena);
    do
        vec_push(arena, &tokens->attributes, (struct token_attribute){0});
    while (tokens->attributes.count < 2);
    return (uint32_t)tokens->attributes.count - 1;
}

void token_set(struct tokens *tokens, struct arena *arena, uint32_t place, uint32_t key,
               double value)
{
    double *known = token_attribute(tokens, place, key);
    if (known) {
        *known = value;
        return;
    }
    uint32_t at = new_attribute(tokens, arena), *first = &tokens->records.items[place].attributes;
    tokens->attributes.items[at] = (struct token_attribute){value, key, *first};
    *first = at;
}

void token_copy(struct tokens *tokens, struct arena *arena, uint32_t to, uint32_t from)
{
    const struct token_record *original = &tokens->records.items[from];
    tokens->records.items[to].born = original->born;
    tokens->records.items[to].priority = original->priority;
    for (uint32_t at = original->attributes; at; at = tokens->attributes.items[at].next)
        token_set(tokens, arena, to, tokens->attributes.items[at].key,
                  tokens->attributes.items[at].value);
}
