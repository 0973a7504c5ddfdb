/* Exponential and normal variates by the ziggurat method of Marsaglia and Tsang. It is exact, and
 * about 98 draws in 100 cost one step of the stream, a product and a comparison. */
#ifndef RUBE_KERNEL_ZIGGURAT_H
#define RUBE_KERNEL_ZIGGURAT_H

#include "base/hints.h"
#include "kernel/random.h"

/* With mean 0 and standard deviation 1. */
double variate_normal(struct stream *stream);

enum { ZIGGURAT_LAYERS = 256 };

/* Rectangles of equal area that cover a density, from the base up; each reaches the floor of the
 * next, and a last entry marks the peak. What the base has beyond the width of the second layer
 * stands for the tail. */
struct layer {
    double width, floor;
};

extern const struct layer exponential_layers[ZIGGURAT_LAYERS + 1];
extern const struct layer normal_layers[ZIGGURAT_LAYERS + 1];

/* The whole method, for a draw whose first step of the stream gave `bits`. */
double exponential_from(struct stream *stream, uint64_t bits);

/* With mean 1. */
static inline double variate_exponential(struct stream *stream)
{
    uint64_t bits = stream_bits(stream);
    const struct layer *layer = &exponential_layers[bits % ZIGGURAT_LAYERS];
    double x = unit_from_bits(bits) * layer->width;
    return RARELY(x >= layer[1].width) ? exponential_from(stream, bits) : x;
}

/* The same numbers, from a stream that gives nothing else. Each is drawn one call early, so the
 * choice of the next event, which no processor can predict, need not wait for the draw. */
static inline double variate_exponential_ahead(struct stream *stream)
{
    if (RARELY(!stream->is_ahead)) {
        stream->ahead = exponential_from(stream, stream_bits(stream));
        stream->is_ahead = true;
    }
    double due = stream->ahead;
    stream->ahead = variate_exponential(stream);
    return due;
}

#endif
