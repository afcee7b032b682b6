/* The user's locale and translations. */
#pragma once

/* Call it first in main. Translations are found relative to the running program. */
void lv_language_init(void);
