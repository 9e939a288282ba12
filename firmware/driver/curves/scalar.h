/* Brings a scalar into the form that a method reads. */
#ifndef LITECURVE_SCALAR_H
#define LITECURVE_SCALAR_H

#include "litecurve.h"
#include "litecurve_core.h"

/* Returns false if the form cannot hold it: the variable-time ones begin at 2. */
bool lc_recode(lc_recoded *recoded, const litecurve_curve *curve, const lc_scalar *scalar, unsigned recoding,
               unsigned attempt);
void lc_load_scalar(litecurve_core *core, const lc_recoded *recoded);

/* How far apart the comb's teeth lie. It is the same for every key, as the table depends on it. */
unsigned lc_comb_rounds(const litecurve_curve *curve);

#endif
