/* From rates to flows. Where a rate adds and subtracts names, those become the flows of its stock;
 * any other gets one flow of its own. */
#include "front/exchange/xmile/writer.h"

typedef VEC(struct family *) family_vec;

struct balance {
    family_vec flows[2]; /* in and out */
    bool is_non_negative;
};

static const struct value *value_of(const struct site *site, const struct node *node)
{
    return node->kind == NODE_NAME ? xmile_find_value(site, node->text, false) : NULL;
}

static bool has_subscripts_of(const struct entry *entry, const struct entry *other)
{
    bool is_alike = entry->subscripts.count == other->subscripts.count &&
                    entry->family->entries.count == other->family->entries.count;
    for (size_t i = 0; is_alike && i < entry->subscripts.count; i++)
        is_alike = same(entry->subscripts.items[i], other->subscripts.items[i]);
    return is_alike;
}

/* False if there is anything but flows of the stock's shape. */
static bool add_flows(const struct site *site, const struct entry *stock, const struct node *node,
                      bool is_out, struct balance *balance)
{
    if (node->kind == NODE_UNARY)
        return node->op == TOKEN_MINUS && add_flows(site, stock, node->first, !is_out, balance);
    if (node->kind == NODE_CHAIN) {
        bool are_flows = add_flows(site, stock, node->first, is_out, balance);
        for (const struct node *link = node->first->next; link && are_flows; link = link->next)
            are_flows =
                (link->op == TOKEN_PLUS || link->op == TOKEN_MINUS) &&
                add_flows(site, stock, link->first, is_out != (link->op == TOKEN_MINUS), balance);
        return are_flows;
    }
    const struct value *value = value_of(site, node);
    const struct entry *flow = value && !value->is_array ? value->entries : NULL;
    if (!flow || !flow->family || flow->family->is_stock || !has_subscripts_of(flow, stock))
        return false;
    vec_push(site->writer->arena, &balance->flows[is_out], flow->family);
    return true;
}

/* Whether a rate is max(..., -stock / DT), as that of a stock which must not be negative. */
static bool stops_at_zero(const struct site *site, const struct entry *stock,
                          const struct node *rate)
{
    if (rate->kind != NODE_CALL || !same(rate->text, "max") || rate->count != 2)
        return false;
    const struct node *least = rate->last;
    if (least->kind != NODE_CHAIN || least->count != 2 || least->last->op != TOKEN_DIVIDE ||
        least->first->kind != NODE_UNARY || least->first->op != TOKEN_MINUS)
        return false;
    const struct value *step = value_of(site, least->last->first);
    const char *setting = step ? xml_get(step->node, "setting") : NULL;
    return value_of(site, least->first->first) == stock->value && setting && same(setting, "DT");
}

static bool read_balance(struct writer *writer, const struct entry *stock, struct balance *balance)
{
    if (!stock->rate)
        return true;
    struct site site = xmile_site(writer, stock->rate, stock);
    const struct node *rate = xmile_code(&site, stock->rate, "value");
    balance->is_non_negative = stops_at_zero(&site, stock, rate);
    return add_flows(&site, stock, balance->is_non_negative ? rate->first : rate, false, balance);
}

static bool are_alike(const struct balance *a, const struct balance *b)
{
    bool is_alike = a->is_non_negative == b->is_non_negative;
    for (size_t side = 0; side < 2; side++) {
        is_alike &= a->flows[side].count == b->flows[side].count;
        for (size_t i = 0; is_alike && i < a->flows[side].count; i++)
            is_alike = a->flows[side].items[i] == b->flows[side].items[i];
    }
    return is_alike;
}

/* A flow has one stock at each end, so a second one gets a copy of it. */
static struct family *free_end_of(struct writer *writer, struct family *flow,
                                  const struct family *stock, bool is_out)
{
    bool is_taken = is_out ? flow->drains : flow->fills;
    vec_each (struct family *const, inflow, &stock->inflows)
        is_taken |= *inflow == flow;
    struct family *own = flow;
    if (is_taken) {
        own = xmile_add_family(
            writer, arena_format(writer->arena, "%s of %s", flow->name, stock->name), flow);
        for (size_t i = 0; i < own->entries.count; i++)
            own->entries.items[i]->equation = flow->entries.items[i]->reference;
    }
    *(is_out ? &own->drains : &own->fills) = true;
    return own;
}

static void add_net_flow(struct writer *writer, struct family *stock)
{
    struct arena *arena = writer->arena;
    struct family *net =
        xmile_add_family(writer, arena_format(arena, "%s change", stock->name), stock);
    for (size_t i = 0; i < stock->entries.count; i++) {
        const struct entry *entry = stock->entries.items[i];
        net->entries.items[i]->equation = "0";
        if (!entry->rate)
            continue;
        struct site site = xmile_site(writer, entry->rate, entry);
        net->entries.items[i]->equation =
            xmile_text(arena, xmile_attribute(&site, entry->rate, "value"));
    }
    net->fills = true;
    vec_push(arena, &stock->inflows, net);
}

void xmile_find_flows(struct writer *writer, struct family *stock)
{
    struct balance first = {0};
    bool are_flows = read_balance(writer, stock->entries.items[0], &first);
    for (size_t i = 1; are_flows && i < stock->entries.count; i++) {
        struct balance other = {0};
        are_flows =
            read_balance(writer, stock->entries.items[i], &other) && are_alike(&first, &other);
    }
    if (!are_flows) {
        add_net_flow(writer, stock);
        return;
    }
    stock->is_non_negative = first.is_non_negative;
    vec_each (struct family *const, flow, &first.flows[0]) {
        struct family *own = free_end_of(writer, *flow, stock, false);
        vec_push(writer->arena, &stock->inflows, own);
    }
    vec_each (struct family *const, flow, &first.flows[1])
        vec_push(writer->arena, &stock->outflows, free_end_of(writer, *flow, stock, true));
}
