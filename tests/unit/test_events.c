#include "support.h"

#include "kernel/events.h"

#include <float.h>
#include <stdlib.h>

enum { COUNT = 5000, CANCELLED = 1 };

struct entry {
    double time;
    int priority;
    uint32_t arrival;
};

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    if (a->priority != b->priority)
        return a->priority > b->priority ? -1 : 1;
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

static bool is_wanted(const void *context, struct event event)
{
    (void)context;
    return event.epoch != CANCELLED;
}

static void push(void **state, struct event_list *list, struct entry entry, uint32_t epoch)
{
    if (event_list_is_full(list))
        event_list_make_room(list, ((struct fixture *)*state)->arena, is_wanted, NULL);
    event_list_push(list, entry.time, entry.priority, (struct event){entry.arrival, epoch, 0});
}

static void assert_pops(struct event_list *list, const struct entry *entries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        while (list->count && list->events[0].epoch == CANCELLED)
            event_list_pop(list);
        assert_true(list->count > 0 && event_list_first_time(list) == entries[i].time);
        assert_int_equal(list->events[0].handler, entries[i].arrival);
        event_list_pop(list);
    }
}

/* With few times and priorities, so that there are many ties. */
static struct entry scattered(uint32_t arrival)
{
    uint64_t bits = (uint64_t)(arrival + 1) * (arrival + 7) * 0x9E3779B97F4A7C15U;
    return (struct entry){(double)(bits >> 57) / 4 - 16, (int)(bits >> 40 & 3) - 1, arrival};
}

static void assert_order_while_growing_and_shrinking(void **state, uint32_t count)
{
    struct entry *entries = arena_array(((struct fixture *)*state)->arena, count, struct entry);
    struct event_list list = {0};
    size_t taken = 0;
    for (uint32_t added = 1; added <= count; added++) {
        push(state, &list, entries[added - 1] = scattered(added), 0);
        if (added % (count / 20))
            continue;
        size_t some = added == count ? count - taken : count / 50;
        qsort(entries + taken, added - taken, sizeof *entries, compare_entries);
        assert_pops(&list, entries + taken, some);
        taken += some;
    }
    assert_int_equal(list.count, 0);
}

static void the_order_is_that_of_sorting_as_the_list_grows_and_shrinks(void **state)
{
    assert_order_while_growing_and_shrinking(state, COUNT);
}

static void a_list_too_long_for_its_heap_keeps_that_order(void **state)
{
    assert_order_while_growing_and_shrinking(state, 20 * COUNT);
}

static void extreme_times_and_priorities_keep_their_order(void **state)
{
    static const struct entry sorted[] = {{-DBL_MAX, 0, 9},
                                          {-1, 0, 8},
                                          {-DBL_TRUE_MIN, 0, 7},
                                          {0, PRIORITY_FIRST, 6},
                                          {0, 0, 4},
                                          {-0.0, 0, 5},
                                          {0, PRIORITY_LAST, 3},
                                          {DBL_TRUE_MIN, PRIORITY_FIRST, 2},
                                          {1, PRIORITY_LAST, 1},
                                          {DBL_MAX, 0, 0}};
    enum { SIZE = sizeof sorted / sizeof *sorted };
    struct event_list list = {0};
    for (uint32_t arrival = 0; arrival < SIZE; arrival++)
        for (size_t i = 0; i < SIZE; i++)
            if (sorted[i].arrival == arrival)
                push(state, &list, sorted[i], 0);
    assert_pops(&list, sorted, SIZE);
}

static void cancelled_events_give_up_their_room(void **state)
{
    enum { KEPT = COUNT / 100 };
    struct entry kept[KEPT];
    struct event_list list = {0};
    for (uint32_t i = 0; i < COUNT; i++) {
        push(state, &list, scattered(i), i % 100 ? CANCELLED : 0);
        if (i % 100 == 0)
            kept[i / 100] = scattered(i);
    }
    assert_in_range(list.capacity, KEPT, 4 * KEPT);
    qsort(kept, KEPT, sizeof *kept, compare_entries);
    assert_pops(&list, kept, KEPT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_order_is_that_of_sorting_as_the_list_grows_and_shrinks),
        FIXTURE_TEST(a_list_too_long_for_its_heap_keeps_that_order),
        FIXTURE_TEST(extreme_times_and_priorities_keep_their_order),
        FIXTURE_TEST(cancelled_events_give_up_their_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
