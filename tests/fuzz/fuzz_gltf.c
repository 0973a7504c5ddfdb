/* glTF as JSON and as .glb, as far as the X3D that scenes are bound to. */
#include "harness.h"

#include "front/gltf/to_x3d.h"

bool fuzz_one(const struct trial *trial)
{
    return gltf_read_as_x3d(trial->arena, "input", trial->bytes, trial->diag);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_words(data, size, room, seed);
}
