/* Lets pictures go before the work of threads whose priority is low. Priority alone is not enough:
 * such work still fills the caches, and the kernel finishes its page faults before it switches. */
#pragma once

#include "basics.h"

/* Whether the calling thread's priority is lower than the main thread's. */
bool lv_thread_is_low(void);

/* Holds up lv_right_of_way_give for the next few refreshes of the screen. */
void lv_right_of_way_take(void);

/* Sleeps while the right of way is taken. That ends by itself, so the caller may hold what others
 * wait for. */
void lv_right_of_way_give(void);
