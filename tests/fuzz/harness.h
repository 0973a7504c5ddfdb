/* What the targets of libFuzzer share. Each defines fuzz_one, and is run in a folder of its own. */
#ifndef RUBE_TESTS_FUZZ_HARNESS_H
#define RUBE_TESTS_FUZZ_HARNESS_H

#include "base/file.h"

struct trial {
    struct arena *arena;
    rube_diagnostics *diag;
    struct bytes bytes; /* with a zero after them, as from a file */
};

/* Reads one input. Returns false if that was refused, for which there must then be an error. */
bool fuzz_one(const struct trial *trial);

/* The input as it could stand in an XML document: UTF-8 without control characters. Else NULL. */
const char *trial_text(const struct trial *trial);

/* Changes a word or a line of XML or JSON, which few changes of bytes would leave well-formed. */
size_t mutate_words(uint8_t *data, size_t size, size_t room, unsigned seed);

/* The interface of libFuzzer. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

#endif
