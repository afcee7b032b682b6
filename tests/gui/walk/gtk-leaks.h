/* Keeps the walk clear of leaks in GTK that tests/sanitizers cannot tell from Loomview's. */
#pragma once

/* Call it before the first window is made. */
void gtk_leaks_avoid(void);
