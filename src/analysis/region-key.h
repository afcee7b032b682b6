/* One spelling for a region, however a tracer or compiler wrote its name. */
#pragma once

/* Equal for “MPI_Send”, “PMPI_Send” and “mpi_send_”; for a symbol and its demangled form, with or
 * without the return type; and for “write”, “write()” and “stdio_write”. Case matters but in MPI's
 * and OpenMP's names, and overloads stay apart. It is not for showing. The caller frees it. */
char *lv_region_dup_key(const char *name);
