/* Count, bytes and transfer time of messages, for each pair of containers or class of size. A
 * message counts whole in the range in which it is sent, if either end is among the scope's
 * containers. The cost follows the range's messages and the pairs that occur among them. */
#pragma once

#include "analysis/analysis.h"

/* The choices of lv_messages_by. */
typedef enum {
  LV_MESSAGES_BY_PAIR,
  LV_MESSAGES_BY_SIZE,
} LvMessagesGrouping;

extern const LvOption lv_messages_by;
extern const LvAnalysis lv_messages_analysis;
