/* The "keyword:text" parts of a query, which query.h lists: how they are read and written. */
#pragma once

#include "analysis/search/query.h"

/* A regular expression with the groups "keyword", "first" and "last". */
#define LV_KEYWORD_PATTERN                                                                         \
  "(?<keyword>state|type|path|in|from|to|is(?=:useful(?!\\S))):(?<first>(?:\"[^\"]*\")++|[^\\s\":" \
  "]\\S*)"                                                                                         \
  "(?:\\.\\.(?<last>(?:\"[^\"]*\")++))?"

/* Narrows the query. The texts are as typed; `last` is empty but for a run of containers. */
bool lv_query_apply_keyword(LvQuery *query, const char *keyword, const char *first,
                            const char *last, GError **error);

/* Each appends a part that reads back exactly, whatever the locale. */

void lv_query_append_name(GString *query, const char *keyword, const char *name);

/* `prefix` is such as ">=" or "from:". */
void lv_query_append_time(GString *query, const char *prefix, const LvTrace *trace, LvTime ticks);

/* With all below it. */
void lv_query_append_container(GString *query, const LvTrace *trace, LvId container);

/* Just those that have their flag set. */
void lv_query_append_containers(GString *query, const LvTrace *trace, const bool *flags);
