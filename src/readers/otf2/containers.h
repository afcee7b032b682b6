/* Turns the system tree, the location groups and the locations into containers. */
#pragma once

#include "definitions.h"

/* Sorts `definitions->locations` as the rows will be, which puts those of one owner together.
 * Returns the type of the first location's container. */
LvId otf_define_containers(OtfDefinitions *definitions);
