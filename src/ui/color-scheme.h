/* Makes GTK 3 follow the desktop's choice of light or dark, which by itself it does not. */
#pragma once

/* Call it once GTK has started. Without a settings portal, the theme alone decides. */
void lv_color_scheme_follow_desktop(void);
