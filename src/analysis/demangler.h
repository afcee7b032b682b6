/* Turns the symbols of C++ and Fortran into the names that their programmers wrote. */
#pragma once

/* NULL for a name that is no symbol, or one whose text would be far too long to read. */
char *lv_demangle(const char *name);
