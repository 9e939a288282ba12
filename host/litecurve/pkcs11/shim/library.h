// The module's state in this process. Any thread may call these; they run one at a time.
#ifndef LIBRARY_H
#define LIBRARY_H

#include "arguments.h"

CK_RV library_initialize(const CK_C_INITIALIZE_ARGS *options);
CK_RV library_finalize(void);
CK_RV library_call(const char *function, const struct argument *arguments, size_t total);

#endif
