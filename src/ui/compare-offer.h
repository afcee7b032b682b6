/* A bar that offers to compare the runs that were opened together, or to show their scaling. */
#pragma once

#include "ui/tab.h"

#define LV_TYPE_COMPARE_OFFER (lv_compare_offer_get_type())
G_DECLARE_FINAL_TYPE(LvCompareOffer, lv_compare_offer, LV, COMPARE_OFFER, GtkBox)

/* Of LvTab. The first takes the runs of the others, which close. The bar destroys itself when it is
 * answered, or when fewer than two are left. */
GtkWidget *lv_compare_offer_new(const GPtrArray *tabs);
