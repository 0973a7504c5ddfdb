#include "front/fmu/interface.h"

#include "base/names.h"
#include "base/number.h"
#include "base/text.h"
#include "ext/fmu/archive.h"
#include "ext/fmu/binary.h"
#include "front/fmu/variables.h"
#include "front/xml_parse.h"

#define DESCRIPTION "modelDescription.xml"

static xmlNode *child_named(const xmlNode *parent, const char *name)
{
    xml_each_child (child, parent)
        if (xml_is(child, name))
            return child;
    return NULL;
}

void remove_fmu_interface(xmlNode *fmu)
{
    for (xmlNode *interface; (interface = child_named(fmu, "interface"));)
        xml_remove(interface);
}

/* ---- The FMU as a whole --------------------------------------------------------------------- */

/* 0 for any that we do not know. */
static int version_of(const xmlNode *root)
{
    const char *version = xml_get(root, "fmiVersion");
    return version && (*version == '2' || *version == '3') && version[1] == '.' ? *version - '0'
                                                                                : 0;
}

/* Why a description is of no use to us; or NULL. */
static const char *judge(struct arena *arena, const xmlNode *root)
{
    const xmlNode *simulation = child_named(root, "CoSimulation");
    if (!xml_is(root, "fmiModelDescription") || !xml_get(root, "fmiVersion"))
        return "its " DESCRIPTION " describes no FMU";
    if (!version_of(root))
        return arena_format(arena, "it is of FMI %s; export it again for FMI 2.0 or 3.0",
                            xml_get(root, "fmiVersion"));
    if (!simulation)
        return arena_format(arena, "it is %s; export it again for co-simulation",
                            child_named(root, "ModelExchange") ? "only for model exchange"
                                                               : "not for co-simulation");
    const char *identifier = xml_get(simulation, "modelIdentifier");
    return identifier && *identifier && !strpbrk(identifier, "/\\")
               ? NULL
               : "its modelIdentifier is missing, or is no name";
}

static void set_flag(struct arena *arena, xmlNode *interface, const char *name, bool is_set)
{
    if (is_set)
        xml_set(arena, interface, name, "true");
}

/* Those of the standard's categories for warnings and errors that the FMU has. */
static void list_categories(struct arena *arena, xmlNode *interface, const xmlNode *root)
{
    static const char *const troubles[] = {"logStatusWarning", "logStatusDiscard", "logStatusError",
                                           "logStatusFatal"};
    struct text list = {.arena = arena};
    xml_each_child (category, child_named(root, "LogCategories"))
        for (size_t i = 0; i < COUNT_OF(troubles); i++)
            if (xml_get(category, "name") && same(xml_get(category, "name"), troubles[i]))
                text_add_format(&list, "%s%s", list.length ? " " : "", troubles[i]);
    if (list.length)
        xml_set(arena, interface, "categories", text_string(&list));
}

static void describe(struct arena *arena, xmlNode *interface, const xmlNode *root,
                     const struct archive *archive)
{
    const xmlNode *simulation = child_named(root, "CoSimulation");
    int version = version_of(root);
    const char *identifier = xml_get(simulation, "modelIdentifier");
    const char *token = xml_get(root, version == 2 ? "guid" : "instantiationToken");
    double step = xml_number(child_named(root, "DefaultExperiment"), "stepSize",
                             xml_number(simulation, "fixedInternalStepSize", 0));
    xml_set(arena, interface, "fmi", version == 2 ? "2" : "3");
    xml_set(arena, interface, "identifier", identifier);
    xml_set(arena, interface, "token", token ? token : "");
    if (step > 0)
        xml_set(arena, interface, "default-step", number_exact(step).text);
    set_flag(arena, interface, "binary",
             archive_has(archive, binary_path(arena, version, identifier)));
    set_flag(arena, interface, "single",
             fmu_is_true(xml_get(simulation, "canBeInstantiatedOnlyOncePerProcess")));
    set_flag(arena, interface, "varies-step",
             fmu_is_true(xml_get(simulation, "canHandleVariableCommunicationStepSize")));
}

/* ---- What the model sets -------------------------------------------------------------------- */

static bool is_port(const xmlNode *variable)
{
    return same(xml_get(variable, "role"), "input") || same(xml_get(variable, "role"), "output");
}

static void check_sets(struct arena *arena, const xmlNode *fmu, const xmlNode *interface,
                       rube_diagnostics *diag)
{
    struct names settable = {.arena = arena}, taken = {.arena = arena};
    xml_each_child (variable, interface)
        if (!is_port(variable))
            names_add(&settable, xml_get(variable, "name"));
    xml_each_child (set, fmu) {
        if (!xml_is(set, "set"))
            continue;
        const char *name = xml_get(set, "name"), *start = arena_format(arena, "%s_start", name);
        struct origin origin = origin_of_part(xml_origin(arena, set), "name");
        size_t count = taken.list.count;
        if (names_add(&taken, name) < count)
            diag_error(diag, origin, "'%s' is set twice", name);
        if (names_find(&settable, name) != NO_INDEX)
            continue;
        struct suggestion suggestion = {.wanted = name};
        vec_each (const char *const, candidate, &settable.list)
            suggestion_offer(&suggestion, *candidate);
        diag_error(diag, origin, "'%s' has no parameter '%s'%s", xml_get(fmu, "href"), name,
                   names_find(&settable, start) != NO_INDEX
                       ? arena_format(arena, "; its start value is '%s'", start)
                       : suggestion_text(arena, &suggestion));
    }
}

/* ---- Reading -------------------------------------------------------------------------------- */

/* Returns why the FMU is of no use, unless that has been reported. */
static const char *embed(struct arena *arena, xmlNode *fmu, const char *path, struct bytes bytes,
                         rube_diagnostics *diag)
{
    struct archive *archive;
    struct bytes text;
    const char *fault = archive_open(arena, bytes, &archive);
    if (!fault && !archive_has(archive, DESCRIPTION))
        fault = "it has no " DESCRIPTION;
    if (fault || (fault = archive_read(archive, DESCRIPTION, &text)))
        return fault;
    xmlDoc *doc =
        xml_parse(arena, arena_format(arena, "%s/" DESCRIPTION, path), text.data, text.size, diag);
    const xmlNode *root = doc ? xmlDocGetRootElement(doc) : NULL;
    if (!root || (fault = judge(arena, root)))
        return fault;
    xmlNode *interface = xml_add(arena, fmu, "interface");
    xml_set(arena, interface, "origin", xml_get(fmu, "origin"));
    xml_set(arena, interface, "file", path);
    xml_set(arena, interface, "checksum", archive_checksum(arena, bytes));
    describe(arena, interface, root, archive);
    list_categories(arena, interface, root);
    fault = fmu_list_variables(arena, interface, version_of(root),
                               child_named(root, "ModelVariables"), diag);
    if (!fault)
        check_sets(arena, fmu, interface, diag);
    return fault;
}

void embed_fmu_interface(struct arena *arena, xmlNode *fmu, const char *path,
                         rube_diagnostics *diag)
{
    struct arena *scratch = arena_child(arena);
    struct origin origin = origin_of_part(xml_origin(scratch, fmu), "href");
    struct bytes bytes;
    remove_fmu_interface(fmu);
    const char *fault = file_read(scratch, path, origin, &bytes, diag)
                            ? embed(scratch, fmu, path, bytes, diag)
                            : NULL;
    if (fault)
        diag_error(diag, origin, "'%s' cannot be used: %s", path, fault);
    arena_free(scratch);
}
