/* The key agreement as the command `agree` of LiteX's BIOS. */
#include <bios/command.h>
#include <stdio.h>

#include "agreement.h"

void put(char character) { putchar(character); }

static void agree(int count, char **arguments) {
    (void)count;
    (void)arguments;
    run_agreement();
}

define_command(agree, agree, "Agree on a secret with LiteCurve", SYSTEM_CMDS);
