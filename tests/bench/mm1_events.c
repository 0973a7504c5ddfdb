/* M/M/1 queue (arrival rate 0.9, service rate 1), hand-coded with an event list: a binary
 * heap ordered by (time, sequence number) and a growing FIFO of arrival times.
 * Build: cc -O2 [-DZIGGURAT] mm1_events.c -lm     Run: ./a.out CUSTOMERS [SEED] */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* The xoshiro256++ generator, seeded by splitmix64. */
static uint64_t state[4];
static inline uint64_t rotl(uint64_t x, int k)
{
    return x << k | x >> (64 - k);
}
static inline uint64_t next_u64(void)
{
    uint64_t *s = state, r = rotl(s[0] + s[3], 23) + s[0], t = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= t;
    s[3] = rotl(s[3], 45);
    return r;
}
static inline double uniform(void) /* in (0, 1] */
{
    return (double)(int64_t)((next_u64() >> 11) + 1) / 9007199254740992.0;
}

#ifdef ZIGGURAT /* 256 layers of equal area */
static double zig_x[257], zig_y[257];
static inline double exponential(void)
{
    for (;;) {
        uint64_t r = next_u64();
        int i = r & 255;
        double x = (double)(int64_t)(r >> 11) / 9007199254740992.0 * zig_x[i];
        if (x < zig_x[i + 1])
            return x;
        if (i == 0)
            return zig_x[1] - log(uniform());
        if (zig_y[i] + uniform() * (zig_y[i + 1] - zig_y[i]) < exp(-x))
            return x;
    }
}
#else
static inline double exponential(void)
{
    return -log(uniform());
}
#endif

static void rng_init(uint64_t seed)
{
    for (int i = 0; i < 4; i++) {
        uint64_t z = seed += 0x9e3779b97f4a7c15u;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
        z = (z ^ z >> 27) * 0x94d049bb133111ebu;
        state[i] = z ^ z >> 31;
    }
#ifdef ZIGGURAT
    const double tail = 7.69711747013104972, area = (tail + 1) * exp(-tail);
    zig_x[0] = tail + 1;
    zig_x[1] = tail;
    zig_y[1] = exp(-tail);
    for (int i = 2; i < 256; i++) {
        zig_y[i] = zig_y[i - 1] + area / zig_x[i - 1];
        zig_x[i] = -log(zig_y[i]);
    }
    zig_x[256] = 0;
    zig_y[256] = 1;
#endif
}
enum kind { ARRIVAL, DEPARTURE };
struct event {
    double time;
    uint64_t seq;
    enum kind kind;
};
static struct event heap[4]; /* at most two events are ever pending */
static size_t pending;
static uint64_t next_seq;

static inline int before(const struct event *a, const struct event *b)
{
    return a->time < b->time || (a->time == b->time && a->seq < b->seq);
}
static inline void schedule(double time, enum kind kind)
{
    struct event e = {time, next_seq++, kind};
    size_t i = pending++;
    for (; i && before(&e, &heap[(i - 1) / 2]); i = (i - 1) / 2)
        heap[i] = heap[(i - 1) / 2];
    heap[i] = e;
}
static inline struct event take_next(void)
{
    struct event first = heap[0], last = heap[--pending];
    size_t i = 0;
    for (size_t c; (c = 2 * i + 1) < pending; i = c) {
        if (c + 1 < pending && before(&heap[c + 1], &heap[c]))
            c++;
        if (!before(&heap[c], &last))
            break;
        heap[i] = heap[c];
    }
    heap[i] = last;
    return first;
}

static double *fifo;
static size_t capacity, head, tail; /* capacity is a power of two */
static void grow_fifo(void)
{
    size_t bigger = capacity ? 2 * capacity : 64;
    double *p = malloc(bigger * sizeof *p);
    if (!p) {
        perror("malloc");
        exit(1);
    }
    for (size_t i = head; i != tail; i++)
        p[i & (bigger - 1)] = fifo[i & (capacity - 1)];
    free(fifo);
    fifo = p;
    capacity = bigger;
}

int main(int argc, char **argv)
{
    long n = argc > 1 ? strtol(argv[1], NULL, 10) : 1000000, arrived = 0;
    if (n < 1)
        return fprintf(stderr, "usage: %s CUSTOMERS [SEED]\n", argv[0]), 2;
    rng_init(argc > 2 ? strtoull(argv[2], NULL, 10) : 1);
    double sum = 0, started = (double)clock() / CLOCKS_PER_SEC;
    schedule(exponential() * (1 / 0.9), ARRIVAL);
    while (pending) {
        struct event e = take_next();
        if (e.kind == ARRIVAL) {
            if (tail - head == capacity)
                grow_fifo();
            fifo[tail++ & (capacity - 1)] = e.time;
            if (tail - head == 1)
                schedule(e.time + exponential(), DEPARTURE);
            if (++arrived < n)
                schedule(e.time + exponential() * (1 / 0.9), ARRIVAL);
        } else {
            sum += e.time - fifo[head++ & (capacity - 1)];
            if (head != tail)
                schedule(e.time + exponential(), DEPARTURE);
        }
    }
    printf("startup %.6f run %.6f value %.17g\n", started,
           (double)clock() / CLOCKS_PER_SEC - started, sum / (double)n);
    free(fifo);
    return 0;
}
