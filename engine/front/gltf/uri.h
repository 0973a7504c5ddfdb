/* The URIs by which a scene names its data and images. */
#ifndef RUBE_FRONT_GLTF_URI_H
#define RUBE_FRONT_GLTF_URI_H

#include "front/linked.h"

/* Reads a base64 data URI, or a file in or below the folder of the file `base`. Returns NULL, or
 * why that cannot be done. */
const char *uri_load(struct arena *arena, const char *base, const char *uri, struct bytes *bytes,
                     const rube_diagnostics *diag);

/* "image/png" or "image/jpeg", which are the images that glTF itself has; or NULL. */
const char *image_type(struct bytes bytes);

#endif
