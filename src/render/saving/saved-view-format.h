/* The elements that hold a view. Each call writes them under the root, or reads them from there. */
#pragma once

#include "render/saving/named-view.h"
#include "render/saving/saved-view-xml.h"

/* It reads into a view from lv_named_view_new. */
void lv_xml_exchange_view(LvXml *xml, LvNamedView *named);

/* The colours by name and the colour rules, in `parent`. Reading adds them to the view's. */
void lv_xml_exchange_colors(LvXml *xml, xmlNode *parent, LvView *view);
