/* The two kinds of list: chains of transactions, and the ties between those and entities. */
#include "blocks/gpss/network.h"

void chain_insert(struct network *network, struct chain *chain, uint32_t after, uint32_t place)
{
    struct transaction *all = network->transactions.items;
    uint32_t *forward = after ? &all[after].next : &chain->first, next = *forward;
    all[place].previous = after;
    all[place].next = next;
    *forward = place;
    *(next ? &all[next].previous : &chain->last) = place;
    chain->count++;
}

static bool goes_before(const struct network *network, double priority, uint32_t other,
                        bool ahead_of_peers)
{
    double theirs = token_of(network, other)->priority;
    return priority > theirs || (ahead_of_peers && priority == theirs);
}

/* Searching from both ends is quick for the highest priority as well as for the lowest. */
void chain_insert_among(struct network *network, struct chain *chain, uint32_t place,
                        bool ahead_of_peers)
{
    double priority = token_of(network, place)->priority;
    uint32_t back = chain->last, front = chain->first;
    while (back && RARELY(goes_before(network, priority, back, ahead_of_peers))) {
        if (goes_before(network, priority, front, ahead_of_peers)) {
            back = transaction_at(network, front)->previous;
            break;
        }
        back = transaction_at(network, back)->previous;
        front = transaction_at(network, front)->next;
    }
    chain_insert(network, chain, back, place);
}

uint32_t tie_add(struct network *network, struct chain *list, uint32_t after, struct tie tie,
                 uint32_t *siblings)
{
    uint32_t place = network->free_ties;
    if (place) {
        network->free_ties = network->ties.items[place].next;
    } else {
        place = (uint32_t)network->ties.count;
        vec_push(network->arena, &network->ties, tie);
    }
    struct tie *all = network->ties.items;
    uint32_t *forward = after ? &all[after].next : &list->first;
    tie.previous = after;
    tie.next = *forward;
    *forward = place;
    *(tie.next ? &all[tie.next].previous : &list->last) = place;
    list->count++;
    if (siblings) {
        tie.sibling = *siblings;
        *siblings = place;
    }
    all[place] = tie;
    return place;
}

void tie_remove(struct network *network, struct chain *list, uint32_t place, uint32_t *siblings)
{
    struct tie *all = network->ties.items, tie = all[place];
    *(tie.previous ? &all[tie.previous].next : &list->first) = tie.next;
    *(tie.next ? &all[tie.next].previous : &list->last) = tie.previous;
    list->count--;
    while (siblings && *siblings != place)
        siblings = &all[*siblings].sibling;
    if (siblings)
        *siblings = tie.sibling;
    all[place].next = network->free_ties;
    network->free_ties = place;
}

uint32_t tie_find(const struct network *network, const struct transaction *transaction,
                  const struct entity *entity)
{
    uint32_t tie = transaction->ties;
    while (tie && network->ties.items[tie].entity != entity->place)
        tie = network->ties.items[tie].sibling;
    return tie;
}
