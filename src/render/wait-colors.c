#include "render/wait-colors.h"

LvColor lv_wait_color(LvWaitKind kind, LvTheme theme) {
  /* The common kinds differ in lightness too. The two that enter no total are grey. */
  static const struct {
    uint32_t on_light;
    uint32_t on_dark;
  } colors[LV_N_WAIT_KINDS] = {
      [LV_WAIT_LATE_SENDER] = {0xc23b22, 0xe8603f},
      [LV_WAIT_LATE_RECEIVER] = {0xe6a817, 0xf0c040},
      [LV_WAIT_BARRIER] = {0x5b3794, 0x9a78d8},
      [LV_WAIT_NXN] = {0x2f7ab8, 0x4a94d1},
      [LV_WAIT_LATE_BROADCAST] = {0x1a9e77, 0x2bb088},
      [LV_WAIT_EARLY_REDUCE] = {0x7cc0ea, 0x9bd0f0},
      [LV_WAIT_EARLY_SCAN] = {0x7d7a1e, 0xb0ac48},
      [LV_WAIT_OMP_BARRIER] = {0xcc79a7, 0xe0a0c4},
      [LV_WAIT_INIT] = {0xa4a9b0, 0xb4b9c1},
      [LV_WAIT_FINALIZE] = {0x666c75, 0x7f858d},
  };
  return LV_RGB(theme == LV_THEME_DARK ? colors[kind].on_dark : colors[kind].on_light);
}
