/* Count, bytes and transfer time of messages, for each pair of containers, pair of groups or class
 * of size; or the collectives by kind. */
#pragma once

#include "analysis/analysis.h"

/* The choices of lv_messages_by. */
typedef enum {
  LV_MESSAGES_BY_PAIR,
  LV_MESSAGES_BY_SIZE,
  LV_MESSAGES_BY_COLLECTIVE,
} LvMessagesGrouping;

extern const LvOption lv_messages_by;
extern const LvAnalysis lv_messages_analysis;
