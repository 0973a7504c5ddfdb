/* The small languages of SVG: path data, transforms and lengths. None of them refuses a text. */
#include "harness.h"

#include "scene/svg_geometry.h"

bool fuzz_one(const struct trial *trial)
{
    struct contour contour = {.arena = trial->arena};
    contour_add_path(&contour, trial->bytes.data);
    svg_transform(trial->bytes.data);
    svg_length(trial->bytes.data, 100, 16, 0);
    return true;
}
