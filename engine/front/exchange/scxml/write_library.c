/* The built-in functions in ECMAScript 5. Those that it lacks are added to the chart when used. */
#include "front/exchange/scxml/write_translation.h"

#include "base/text.h"

static const char of_math[] =
    " abs acos asin atan atan2 ceil cos exp floor log max min pow sin sqrt tan ";

static const struct helper {
    const char *name, *parameters, *body;
} helpers[] = {
    {"ln", "x", "return Math.log(x);"},
    {"log2", "x",
     "var y = Math.log(x) / Math.LN2, n = Math.round(y);\n"
     "  return Math.pow(2, n) === x ? n : y;"},
    {"log10", "x",
     "var y = Math.log(x) / Math.LN10, n = Math.round(y);\n"
     "  return Math.pow(10, n) === x ? n : y;"},
    {"cbrt", "x",
     "var y = (x < 0 ? -1 : 1) * Math.pow(Math.abs(x), 1 / 3), n = Math.round(y);\n"
     "  return n * n * n === x ? n : y;"},
    {"hypot", "x, y", "return Math.sqrt(x * x + y * y);"},
    {"sinh", "x", "return (Math.exp(x) - Math.exp(-x)) / 2;"},
    {"cosh", "x", "return (Math.exp(x) + Math.exp(-x)) / 2;"},
    {"tanh", "x", "return 1 - 2 / (Math.exp(2 * x) + 1);"},
    {"sign", "x", "return x > 0 ? 1 : x < 0 ? -1 : x;"},
    {"round", "x", "return x < 0 ? -Math.round(-x) : Math.round(x);"},
    {"trunc", "x", "return x < 0 ? Math.ceil(x) : Math.floor(x);"},
    {"clamp", "x, low, high", "return Math.min(Math.max(x, low), high);"},
    {"mod", "x, y",
     "var rest = x % y;\n"
     "  return rest !== 0 && (rest < 0) !== (y < 0) ? rest + y : rest;"},
    {"fixed", "x, places", "return x.toFixed(places);"},
    {"len", "items", "return items.length;"},
    {"sum", "items", "return items.reduce(function (total, x) { return total + x; }, 0);"},
    {"lookup", "x, xs, ys",
     "var i = 0;\n"
     "  while (i < xs.length && xs[i] <= x) i++;\n"
     "  if (i === 0 || i === xs.length) return ys[Math.max(i - 1, 0)];\n"
     "  return ys[i - 1] + (ys[i] - ys[i - 1]) * ((x - xs[i - 1]) / (xs[i] - xs[i - 1]));"},
    /* This one serves <var size>. */
    {"filled", "size, item",
     "var items = [];\n"
     "  while (items.length < size) items.push(item(items.length));\n"
     "  return items;"},
};

void reserve_library(struct translation *whole)
{
    for (size_t i = 0; i < COUNT_OF(helpers); i++)
        global_name(whole, helpers[i].name, "helper");
}

static const char *use_helper(struct translation *whole, const struct helper *helper)
{
    const char *name = global_name(whole, helper->name, "helper");
    size_t known = whole->helpers.list.count;
    if (names_add(&whole->helpers, name) == known)
        xml_add_text(whole->arena, add_declaration(whole, "function", name),
                     arena_format(whole->arena, "function %s(%s) {\n  %s\n}", name,
                                  helper->parameters, helper->body));
    return name;
}

const char *library_function(struct passage *passage, const char *name)
{
    struct arena *arena = passage->whole->arena;
    if (strstr(of_math, arena_format(arena, " %s ", name)))
        return arena_format(arena, "Math.%s", name);
    for (size_t i = 0; i < COUNT_OF(helpers); i++) {
        if (same(helpers[i].name, name)) {
            passage->needs.script = true;
            return use_helper(passage->whole, &helpers[i]);
        }
    }
    return NULL;
}
