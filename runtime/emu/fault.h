#pragma once

/* From here on, a fault in a kernel or a copy ends the emulator with a reply that explains it. */
void catch_faults(void);
