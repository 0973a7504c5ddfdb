/* Code is prepared where it stands, in two steps: our language becomes JavaScript, and JavaScript
 * becomes executable content. A stylesheet then arranges the chart around it. */
#include "front/exchange/scxml/write.h"

#include "front/exchange/host.h"
#include "front/exchange/scxml/write_content.h"
#include "front/exchange/scxml/write_translation.h"

static bool require_machine(struct exchange *job, const xmlNode *mxl)
{
    xml_each_child (child, mxl)
        if (xml_is(child, "fsm"))
            return true;
    const xmlNode *inner = mxl;
    while (inner && !xml_is(inner, "fsm"))
        inner = xml_next(inner, mxl);
    return diag_error(job->diag, xml_origin(job->arena, inner ? inner : mxl),
                      "SCXML holds one state machine; it must be an <fsm> that stands directly "
                      "in <mxl>");
}

xmlDoc *scxml_from_mxl(struct exchange *job, xmlDoc *source)
{
    size_t errors = diag_errors(job->diag);
    xmlNode *mxl = xmlDocGetRootElement(source);
    if (!require_machine(job, mxl))
        return NULL;
    struct names lacking = {.arena = job->arena};
    exchange_transform(job, "xslt/export/scxml-losses.xsl", source, NULL);
    translate_machine(job, mxl, &lacking);
    if (diag_errors(job->diag) == errors)
        add_executable_content(job, mxl, &lacking);
    if (diag_errors(job->diag) != errors)
        return NULL;
    return exchange_transform(job, "xslt/export/scxml.xsl", source, NULL);
}
