#include "exporters/fmu/description.h"

#include "base/number.h"
#include "base/text.h"
#include "front/tidy.h"
#include "front/xml.h"

#include <math.h>

/* A model without ticks suggests so many communication points. */
enum { STEPS_IN_A_RUN = 500 };

static const char generation_tool[] = "rube " RUBE_VERSION;

struct writer {
    struct arena *arena;
    const struct description *description;
    xmlNode *list;                       /* of the variables */
    index_vec outputs, initial_unknowns; /* as ModelStructure knows them */
    uint32_t listed;
};

static struct bytes as_text(struct arena *arena, xmlNode *root)
{
    xmlChar *text;
    int size;
    indent_markup(arena, root);
    xmlDocDumpMemoryEnc(root->doc, &text, &size, "UTF-8");
    return (struct bytes){arena_defer(arena, xmlFree, text), (size_t)size};
}

/* Sets attributes, given as names and values up to a NULL name. Those whose value
 * is NULL are left out. */
static xmlNode *set_all(struct arena *arena, xmlNode *element, const char *const *pairs)
{
    for (; pairs[0]; pairs += 2)
        if (pairs[1])
            xml_set(arena, element, pairs[0], pairs[1]);
    return element;
}

#define set_attributes(arena, element, ...) \
    set_all(arena, element, (const char *const[]){__VA_ARGS__, NULL})
#define add_element(arena, parent, name, ...) \
    set_attributes(arena, xml_add(arena, parent, name), __VA_ARGS__)

static const char *spell_number(struct arena *arena, double value)
{
    if (!isfinite(value))
        return isnan(value) ? "NaN" : value > 0 ? "INF" : "-INF";
    return arena_strdup(arena, number_exact(value).text);
}

/* ---- Variables ------------------------------------------------------------------------------ */

/* NULL if it has none. */
static const char *spell_start(const struct writer *writer, const struct variable *variable,
                               uint32_t item)
{
    if (!variable->start)
        return NULL;
    double value = variable->start[item];
    if (variable->type == TYPE_STRING)
        return writer->description->build->program->code.strings.list.items[(size_t)value];
    if (variable->type == TYPE_BOOLEAN)
        return value != 0 ? "true" : "false";
    return spell_number(writer->arena, value);
}

static const char *type_of(const struct variable *variable, const char *number)
{
    return variable->type == TYPE_STRING    ? "String"
           : variable->type == TYPE_BOOLEAN ? "Boolean"
                                            : number;
}

/* Masters interpolate only what is continuous, and connect a continuous output only to that. */
static const char *usual_variability(const struct variable *variable)
{
    bool flows = variable->is_smooth || variable->role == ROLE_INPUT;
    return variable->type == TYPE_NUMBER && flows ? "continuous" : "discrete";
}

static xmlNode *add_variable(struct writer *writer, const char *element,
                             const struct variable *variable, const char *name, uint32_t reference)
{
    static const struct {
        const char *causality, *variability;
    } roles[] = {
        [ROLE_TIME] = {"independent", NULL},
        [ROLE_SEED] = {"parameter", "fixed"},
        [ROLE_FIXED] = {"parameter", "fixed"},
        [ROLE_TUNABLE] = {"parameter", "tunable"},
        [ROLE_DERIVED] = {"calculatedParameter", "tunable"},
        [ROLE_INPUT] = {"input", NULL},
        [ROLE_OUTPUT] = {"output", NULL},
        [ROLE_LOCAL] = {"local", NULL},
    };
    struct arena *arena = writer->arena;
    const char *variability = roles[variable->role].variability;
    writer->listed++;
    uint32_t known_as = writer->description->version == 2 ? writer->listed : reference;
    if (variable->role == ROLE_OUTPUT)
        vec_push(arena, &writer->outputs, known_as);
    if (variable->role == ROLE_OUTPUT || variable->role == ROLE_DERIVED)
        vec_push(arena, &writer->initial_unknowns, known_as);
    return add_element(arena, writer->list, element, "name", name, "valueReference",
                       spell_number(arena, reference), "description", variable->label, "causality",
                       roles[variable->role].causality, "variability",
                       variability ? variability : usual_variability(variable));
}

/* FMI 2.0 has no arrays, so each item is a variable. */
static void add_variable_2(struct writer *writer, const struct variable *variable)
{
    struct arena *arena = writer->arena;
    for (uint32_t i = 0; i < variable_width(variable); i++) {
        const char *name = variable->length
                               ? arena_format(arena, "%s[%u]", variable->name, (unsigned)i)
                               : variable->name;
        xmlNode *scalar =
            add_variable(writer, "ScalarVariable", variable, name, variable->reference + i);
        add_element(arena, scalar, type_of(variable, "Real"), "start",
                    spell_start(writer, variable, i));
    }
}

static void add_variable_3(struct writer *writer, const struct variable *variable)
{
    struct arena *arena = writer->arena;
    xmlNode *element = add_variable(writer, type_of(variable, "Float64"), variable, variable->name,
                                    variable->reference);
    if (variable->length)
        add_element(arena, element, "Dimension", "start", spell_number(arena, variable->length));
    struct text start = {.arena = arena};
    for (uint32_t i = 0; variable->start && i < variable_width(variable); i++) {
        if (variable->type == TYPE_STRING)
            add_element(arena, element, "Start", "value", spell_start(writer, variable, i));
        else
            text_add_format(&start, "%s%s", i ? " " : "", spell_start(writer, variable, i));
    }
    if (start.length)
        xml_set(arena, element, "start", text_string(&start));
}

/* ---- The model ------------------------------------------------------------------------------ */

static void add_unknowns(const struct writer *writer, xmlNode *structure, const char *name,
                         const index_vec *unknowns)
{
    struct arena *arena = writer->arena;
    bool is_old = writer->description->version == 2;
    xmlNode *parent = is_old && unknowns->count
                          ? xml_add(arena, structure, arena_format(arena, "%ss", name))
                          : structure;
    vec_each (const uint32_t, unknown, unknowns)
        add_element(arena, parent, is_old ? "Unknown" : name, is_old ? "index" : "valueReference",
                    spell_number(arena, *unknown));
}

static void add_files(struct arena *arena, xmlNode *parent, const char *name,
                      const string_vec *files)
{
    vec_each (const char *const, file, files)
        add_element(arena, parent, name, "name", *file);
}

static void add_interface(struct arena *arena, xmlNode *root, const struct description *description)
{
    xmlNode *interface =
        add_element(arena, root, "CoSimulation", "modelIdentifier", description->identifier,
                    "canHandleVariableCommunicationStepSize", "true");
    if (description->version == 2) {
        set_attributes(arena, interface, "canNotUseMemoryManagementFunctions", "true",
                       "canGetAndSetFMUstate", "true");
        add_files(arena, xml_add(arena, interface, "SourceFiles"), "File", &description->sources);
    } else {
        xml_set(arena, interface, "canGetAndSetFMUState", "true");
    }
    xmlNode *categories = xml_add(arena, root, "LogCategories");
    add_element(arena, categories, "Category", "name", "print", "description",
                "What the model prints");
    add_element(arena, categories, "Category", "name", "logStatusWarning");
    add_element(arena, categories, "Category", "name", "logStatusError");
}

static void add_experiment(struct arena *arena, xmlNode *root, const struct program *program)
{
    double step =
        isfinite(program->step) ? program->step : (program->end - program->start) / STEPS_IN_A_RUN;
    add_element(arena, root, "DefaultExperiment", "startTime", spell_number(arena, program->start),
                "stopTime", isfinite(program->end) ? spell_number(arena, program->end) : NULL,
                "tolerance",
                program->dynamics.states.count ? spell_number(arena, program->dynamics.rtol) : NULL,
                "stepSize", isfinite(step) && step > 0 ? spell_number(arena, step) : NULL);
}

struct bytes describe_model(struct arena *arena, const struct description *description)
{
    const struct build *build = description->build;
    bool is_old = description->version == 2;
    xmlNode *root = xml_new_document(arena, NULL, "fmiModelDescription");
    set_attributes(arena, root, "fmiVersion", is_old ? "2.0" : "3.0", "modelName",
                   description->identifier, is_old ? "guid" : "instantiationToken",
                   description->token, "description", build->outline.title, "generationTool",
                   generation_tool);
    add_interface(arena, root, description);
    add_experiment(arena, root, build->program);
    struct writer writer = {arena, description, .list = xml_add(arena, root, "ModelVariables")};
    vec_each (const struct variable, variable, &description->variables.list)
        (is_old ? add_variable_2 : add_variable_3)(&writer, variable);
    xmlNode *structure = xml_add(arena, root, "ModelStructure");
    add_unknowns(&writer, structure, "Output", &writer.outputs);
    add_unknowns(&writer, structure, "InitialUnknown", &writer.initial_unknowns);
    return as_text(arena, root);
}

struct bytes describe_build(struct arena *arena, const struct description *description)
{
    xmlNode *root = xml_new_document(arena, NULL, "fmiBuildDescription");
    xml_set(arena, root, "fmiVersion", "3.0");
    xmlNode *configuration =
        add_element(arena, root, "BuildConfiguration", "modelIdentifier", description->identifier);
    xmlNode *set = add_element(arena, configuration, "SourceFileSet", "language", "C11");
    add_files(arena, set, "SourceFile", &description->sources);
    add_element(arena, set, "IncludeDirectory", "name", ".");
    add_element(arena, configuration, "Library", "name", "m", "external", "true");
    return as_text(arena, root);
}
