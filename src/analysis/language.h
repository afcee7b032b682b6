/* The user's locale and translations. */
#pragma once

/* Call it first in main. Translations are found relative to the running program, or in the folder
 * that LOOMVIEW_LOCALEDIR names. */
void lv_language_init(void);

/* Leaves all later text untranslated, the C library's too, and its numbers as in the C locale. Call
 * it while no other thread runs. */
void lv_language_use_english(void);
