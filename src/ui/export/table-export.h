/* Saves a chart's table, with the bytes that its command prints. */
#pragma once

#include "analysis/tables/table-writers.h"
#include "render/charts/chart.h"
#include "ui/window.h"

/* Asks for a file and returns at once. A name that ends in .csv, .json or .tex overrides `format`.
 * A worker writes it, replacing an older file only when complete and never the trace. The window
 * has a page; the outcome goes to its notice. Takes a reference of its own. */
void lv_table_export(LvWindow *window, LvChart *chart, LvTableFormat format);
