/* Sums of messages as the rows of a table. */
#pragma once

#include "analysis/messages/message-sums.h"

/* For sorting: the most bytes first, then the most messages, then the least key. */
int lv_message_sum_compare(const void *a, const void *b);

/* A table whose rows begin with these two columns, and go on with a sum's figures. */
LvTable *lv_message_table_new(LvTrace *trace, LvTableColumn first, LvTableColumn second);
void lv_message_table_add(LvTable *table, LvCell first, LvCell second, const LvMessageSum *sum,
                          LvRowOrigin origin);
