/* Turns regions into the values of one state type. Those of one name become one value. */
#pragma once

#include "definitions.h"

void otf_define_regions(OtfDefinitions *definitions, LvId type);
