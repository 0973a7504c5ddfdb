/* Recordings of the folder's model.dxl, played into a CSV table. */
#include "harness.h"

#include <stdlib.h>

static void save(const char *path, struct bytes bytes)
{
    remove(path); /* some file systems wait for the disk if a file is overwritten */
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes.data, 1, bytes.size, file) != bytes.size || fclose(file) != 0)
        abort();
}

bool fuzz_one(const struct trial *trial)
{
    static rube_model *model;
    if (!model)
        model = rube_model_read("model.dxl", trial->diag);
    FILE *table = fopen("/dev/null", "w");
    if (!model || !table)
        abort();
    save("input.rec", trial->bytes);
    bool is_played = rube_export_recording(model, NULL, "input.rec", "csv", table, trial->diag);
    fclose(table);
    return is_played;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_words(data, size, room, seed);
}
