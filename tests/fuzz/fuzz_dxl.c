/* DXL, validated, loaded and compiled. It is not run, since a sound model may run for ever. */
#include "harness.h"

bool fuzz_one(const struct trial *trial)
{
    rube_model *model =
        rube_model_parse("input.dxl", trial->bytes.data, trial->bytes.size, trial->diag);
    bool is_sound = model && rube_check(model, NULL, trial->diag);
    rube_model_free(model);
    return is_sound;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_words(data, size, room, seed);
}
