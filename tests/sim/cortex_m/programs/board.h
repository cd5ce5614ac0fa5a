/* The start-up code of a bare-metal test program, which prints and exits through newlib's semihosting. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define DEMCR REGISTER(0xe000edfc)
#define DWT_CTRL REGISTER(0xe0001000)
#define DWT_CYCCNT REGISTER(0xe0001004)
#define SYST_CSR REGISTER(0xe000e010)
#define SYST_RVR REGISTER(0xe000e014)
#define SYST_CVR REGISTER(0xe000e018)

extern char data_start[], data_end[], data_copy[];
void initialise_monitor_handles(void);
__attribute__((noipa)) int main(void);

static volatile unsigned ticks;

static void tick(void) { ticks++; }

void _fini(void) {}

void reset(void) {
    memcpy(data_start, data_copy, data_end - data_start);
    initialise_monitor_handles();
    exit(main());
}

__attribute__((section(".vectors"), used)) static void *const vectors[] = {(void *)0x20008000, reset, [15] = tick};
