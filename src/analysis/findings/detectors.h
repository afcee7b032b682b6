/* Each adds its findings, if there are any. docs/analyses/findings.md states the thresholds. */
#pragma once

#include "analysis/findings/inquiry.h"

void lv_detect_bad_clocks(LvInquiry *inquiry);
void lv_detect_overhead(LvInquiry *inquiry);
void lv_detect_io(LvInquiry *inquiry);
void lv_detect_startup(LvInquiry *inquiry);
void lv_detect_imbalance(LvInquiry *inquiry);
void lv_detect_communication(LvInquiry *inquiry);
void lv_detect_serial_sections(LvInquiry *inquiry);
void lv_detect_runtimes(LvInquiry *inquiry);
void lv_detect_idle_threads(LvInquiry *inquiry);
