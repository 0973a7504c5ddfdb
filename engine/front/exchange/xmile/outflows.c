/* In Stella a stock that must not be negative serves its outflows in their order, from what it
 * holds and what flows in meanwhile, so that nothing arrives elsewhere which has not left here. */
#include "front/exchange/xmile/reader.h"

/* Whether computing one value takes the other at the same instant. */
static bool depends_on(struct reader *reader, quantity_vec *stack, struct quantity *user,
                       const struct quantity *used)
{
    size_t visit = ++reader->visits;
    stack->count = 0;
    vec_push(reader->arena, stack, user);
    while (stack->count) {
        struct quantity *next = stack->items[--stack->count];
        if (next == used)
            return true;
        if (next->visit == visit || next->role != ROLE_AUXILIARY)
            continue;
        next->visit = visit;
        vec_each (struct quantity *const, each, &next->uses)
            vec_push(reader->arena, stack, *each);
    }
    return false;
}

/* A flow that follows from the one in hand cannot be counted on. */
static struct term with_flows(const struct context *context, quantity_vec *stack,
                              struct term supply, enum token_kind op, struct quantity *const *flows,
                              size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!depends_on(context->reader, stack, flows[i], context->subject))
            supply = term_binary(context->reader->arena, supply, op,
                                 xmile_read_quantity(context, flows[i]));
    return supply;
}

void xmile_limit_outflows(struct reader *reader, struct quantity *stock)
{
    struct arena *arena = reader->arena;
    quantity_vec stack = {0};
    for (size_t i = 0; i < stock->outflows.count; i++) {
        struct quantity *flow = stock->outflows.items[i];
        struct context context = {reader, flow->module, .subject = flow};
        if (flow->role == ROLE_CONSTANT && flow->value) {
            struct quantity *wanted = xmile_add_helper(&context, ROLE_CONSTANT, "wanted");
            wanted->value = flow->value;
            flow->value = wanted->id;
            flow->role = ROLE_AUXILIARY;
        }
        if (flow->role != ROLE_AUXILIARY)
            continue;
        struct term supply =
            term_binary(arena, xmile_read_quantity(&context, stock), TOKEN_DIVIDE, term_name("DT"));
        supply = with_flows(&context, &stack, supply, TOKEN_PLUS, stock->inflows.items,
                            stock->inflows.count);
        supply = with_flows(&context, &stack, supply, TOKEN_MINUS, stock->outflows.items, i);
        flow->value = arena_format(arena, "min(%s, max(0, %s))", flow->value, supply.text);
    }
}
