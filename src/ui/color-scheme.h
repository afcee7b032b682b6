/* Makes GTK 3 light or dark as the preferences say, or else as the desktop is. */
#pragma once

/* Call it once GTK has started. Without a settings portal, the theme alone decides. */
void lv_color_scheme_follow(void);
